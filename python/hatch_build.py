"""Puts the built command into the package, so that it needs only Node."""

import json
import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_PARTS = ("dist", "demo", "package.json", "package-lock.json")
# These clients are small. DuckDB and the embedding model are not, and are found among npm's global packages.
_CLIENTS = ("pg", "trino-client")


class CommandHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._stage = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        in_sdist = Path(self.root, "command")
        source = in_sdist if in_sdist.is_dir() else _built(Path(self.root).parent)
        if self.target_name == "sdist":
            build_data["force_include"] |= {str(source / part): f"command/{part}" for part in _PARTS}
            return
        _install(source, Path(self._stage.name))
        # SQLite comes as a binary.
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data |= {"pure_python": False, "tag": f"py3-none-{platform}"}
        build_data["force_include"][self._stage.name] = "asktree/command"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._stage.cleanup()


def _built(checkout: Path) -> Path:
    page = checkout / "dist/web/index.html"  # The build writes it last.
    if not (checkout / "node_modules").is_dir():
        _npm(checkout, "ci", "--ignore-scripts")
    if not page.is_file() or any(path.stat().st_mtime > page.stat().st_mtime for path in checkout.glob("src/**/*.*")):
        _npm(checkout, "run", "build")
    return checkout


def _install(source: Path, stage: Path) -> None:
    """With the versions of the lockfile."""
    for part in _PARTS:
        if (source / part).is_dir():
            shutil.copytree(source / part, stage / part, ignore=shutil.ignore_patterns("*.map", "*.d.ts"))
        else:
            shutil.copy(source / part, stage)
    manifest = json.loads((stage / "package.json").read_text(encoding="utf-8"))
    manifest["dependencies"] |= {name: manifest["peerDependencies"][name] for name in _CLIENTS}
    for section in ("devDependencies", "peerDependencies", "peerDependenciesMeta", "scripts"):
        del manifest[section]
    (stage / "package.json").write_text(json.dumps(manifest), encoding="utf-8")
    _npm(stage, "install", "--ignore-scripts", "--no-bin-links", "--prefer-offline")
    for lockfile in ("package-lock.json", "node_modules/.package-lock.json"):
        (stage / lockfile).unlink(missing_ok=True)


def _npm(folder: Path, *arguments: str) -> None:
    node = shutil.which("node")
    # npm comes with Node, even where only Node is linked into the PATH.
    beside = [str(Path(node).resolve().parent)] if node else []
    path = os.pathsep.join([os.environ.get("PATH", ""), *beside, os.defpath])
    npm = shutil.which("npm", path=path)
    if not node or not npm:
        raise RuntimeError("Building asktree needs Node 20.19 or later, with npm. Get both from https://nodejs.org.")
    command = [npm, *arguments, "--no-audit", "--no-fund", "--include=dev"]
    subprocess.run(command, cwd=folder, env=os.environ | {"PATH": path}, check=True)

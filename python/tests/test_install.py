"""Installs as a user does: outside the checkout, with only Node on the PATH."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from support import ROOT

JOBS = """
import asktree, pandas as pd
assert "fresh" in asktree.__file__
frame, judge = pd.DataFrame({"x": range(1000)}), lambda row: row.x > 600
for job in (asktree.learn, asktree.fill, asktree.estimate):
    print(job(frame, judge, budget=20, progress=False).labels)
"""


def run(*words, **options):
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def repository():
    """Of the files as they are now, with nothing built."""
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            Path("repository", name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, Path("repository", name))
    for words in (["init"], ["add", "."], ["-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-m", "t"]):
        run("git", *words, cwd="repository")
    return f"git+{Path('repository').absolute().as_uri()}#subdirectory=python"


def wheel():
    """By way of the sdist, as `python -m build` makes it."""
    run(sys.executable, "-m", "hatchling", "build", "--target=sdist", f"--directory={Path.cwd()}", cwd=ROOT / "python")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", *Path().glob("*.tar.gz"))
    return next(Path().glob("*.whl"))


@pytest.mark.parametrize(("source", "programs"), [(wheel, ["node"]), (repository, ["node", "git"])])
def test_pip_install_is_all_that_it_takes(source, programs):
    Path("bin").mkdir()
    for name in programs:
        Path("bin", name).symlink_to(shutil.which(name))
    env = os.environ | {"PATH": str(Path("bin").absolute()), "ASKTREE_COMMAND": ""}
    run(sys.executable, "-m", "venv", "--without-pip", "fresh")
    run(sys.executable, "-m", "pip", "--python=fresh/bin/python", "install", "--no-deps", source(), env=env)
    # The other packages are at hand, behind the fresh one.
    next(Path("fresh").glob("lib/*/site-packages")).joinpath("others.pth").write_text(sysconfig.get_path("purelib"))

    assert run("fresh/bin/python", "-c", JOBS, env=env).split() == ["20"] * 3
    assert "learn" in run("fresh/bin/asktree", "--help", env=env)

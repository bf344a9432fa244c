"""The asktree command, for those who have it from pip."""

import os
import signal
import subprocess
import sys

from ._command import find_command
from ._errors import CommandError


def main() -> None:
    os.environ.pop("ASKTREE_COMMAND", None)  # It may name this very script.
    try:
        words = [*find_command(), *sys.argv[1:]]
    except CommandError as error:
        sys.exit(str(error))
    if sys.platform == "win32":
        # No process can take another's place there, and Ctrl-C is the command's to handle.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(words))
    os.execv(words[0], words)


if __name__ == "__main__":
    main()

"""Runs the `winnow` command that the package uses."""

import os
import sys

from winnow._errors import WinnowError
from winnow._process import command


def main() -> None:
    try:
        words = [*command(), *sys.argv[1:]]
    except WinnowError as failure:
        sys.exit(f"winnow: {failure}")
    os.execvp(words[0], words)


if __name__ == "__main__":
    main()

"""Messages, which go to standard error so that results can be piped."""

import sys

from ..common.wording import printable


def say(*lines: str) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)

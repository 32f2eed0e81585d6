"""Messages, which go to standard error so that results can be piped."""

import sys

from ..common.wording import printable


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)

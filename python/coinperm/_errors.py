"""What can go wrong."""

import inspect
import warnings
from pathlib import Path
from typing import Any


class Error(Exception):
    """A call failed. The message is the program's own, so it says `--time-limit` for `time_limit=`."""


class InputError(Error, ValueError):
    """An argument, or a file that it names, is at fault."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a call. `result` is the `Report` or `Hunt` so far, or None if there is none."""

    result: Any = None


class CoinpermWarning(UserWarning):
    """Something that the user of a result should know."""


def warn(message: str) -> None:
    """Warns, and blames the first line that is outside this package."""
    package = Path(__file__).parent
    level = 1
    frame = inspect.currentframe()
    while frame is not None and Path(frame.f_code.co_filename).parent == package:
        frame = frame.f_back
        level += 1
    warnings.warn(message, CoinpermWarning, stacklevel=level)

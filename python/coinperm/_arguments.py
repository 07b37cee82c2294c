"""Turns Python's values into the program's flags. Only their types are checked here, and the rest by the program."""

import datetime
import numbers
import operator
import os
import reprlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, SupportsIndex, TypeAlias

from ._errors import InputError

Rule: TypeAlias = Literal["sequential", "simultaneous"]
Symbols: TypeAlias = str | Iterable[SupportsIndex]
Duration: TypeAlias = float | str | datetime.timedelta
PathLike: TypeAlias = str | os.PathLike[str]
# True is a flag with no value. False and None are no flag.
Options: TypeAlias = Mapping[str, str | int | Path | None]

HIGHEST_SYMBOL = 7


def flags(options: Options) -> list[str]:
    """Each value is joined to its flag by `=`, so that one which starts with `-` is never taken for a flag."""
    words = []
    for name, value in options.items():
        if value is True:
            words.append(f"--{name}")
        elif value is not None and value is not False:
            words.append(f"--{name}={value}")
    return words


def refusal(name: str, value: object, wanted: str) -> InputError:
    return InputError(f"{name} is {reprlib.repr(value)}, but must be {wanted}")


def is_bool(value: object) -> bool:
    """Python's bool or NumPy's, either of which could pass for 0 or 1."""
    return type(value).__name__ in ("bool", "bool_")


def integer(name: str, value: Any) -> int:
    """Takes the integers of Python, NumPy, Sage and SymPy. No float is rounded, not even 1.0."""
    if not is_bool(value):
        try:
            return operator.index(value)
        except TypeError:
            pass
    raise refusal(name, value, "an integer")


def optional_integer(name: str, value: object) -> int | None:
    return None if value is None else integer(name, value)


def switch(name: str, value: object) -> bool:
    if not is_bool(value):
        raise refusal(name, value, "True or False")
    return bool(value)


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise refusal(name, value, "a string")
    return value


def optional_text(name: str, value: object) -> str | None:
    return None if value is None else text(name, value)


def number_or_text(name: str, value: object, wanted: str) -> str | None:
    if value is None or isinstance(value, str):
        return value
    # NumPy's durations pass for numbers, whatever their unit.
    if is_bool(value) or not isinstance(value, numbers.Real) or type(value).__name__ == "timedelta64":
        raise refusal(name, value, wanted)
    return repr(float(value))


def share(name: str, value: object) -> str | None:
    return number_or_text(name, value, "a share, such as 0.01 for 1%")


def duration(name: str, value: object) -> str | None:
    if isinstance(value, datetime.timedelta):
        value = value.total_seconds()
    return number_or_text(name, value, 'a number of seconds, a timedelta, or a string like "20m"')


def path(name: str, value: object) -> Path:
    """It is absolute, so it still holds after `os.chdir`, and `-` is not standard input."""
    if not isinstance(value, (str, os.PathLike)) or value == "":
        raise refusal(name, value, "a path")
    return Path(value).expanduser().absolute()


def optional_path(name: str, value: object) -> Path | None:
    return None if value is None else path(name, value)


def items(name: str, value: object, wanted: str) -> list[Any]:
    """The items of a list or the like. A string or a dictionary would come apart into what was not meant."""
    if isinstance(value, (str, bytes, bytearray, Mapping)) or not isinstance(value, Iterable):
        raise refusal(name, value, wanted)
    return list(value)


def symbol(name: str, value: object) -> str:
    number = integer(name, value)
    if not 0 <= number <= HIGHEST_SYMBOL:
        raise refusal(name, value, f"from 0 to {HIGHEST_SYMBOL}")
    return str(number)


def symbols(value: object) -> str:
    """A bare integer is refused, since 12 may have been 012."""
    if isinstance(value, str):
        return value
    listed = items("symbols", value, 'a string like "012", or a list like [0, 1, 2]')
    return "".join(symbol("a symbol", item) for item in listed)


def pair(name: str, value: object, example: str) -> tuple[int, int]:
    wanted = f"two integers, such as {example}"
    listed = items(name, value, wanted)
    if len(listed) != 2:
        raise refusal(name, value, wanted)
    return integer(f"{name}[0]", listed[0]), integer(f"{name}[1]", listed[1])

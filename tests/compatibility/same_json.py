"""Fails unless a new file of JSON lines says all that an old one says. Only an object may have gained fields.

Usage: same_json.py OLD NEW FIELD...

The fields named, such as times, may differ in value but not in type.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path


def read_lines(file: str) -> list[object]:
    return [json.loads(line) for line in Path(file).read_text().splitlines()]


def differences(old: object, new: object, path: str, varying_fields: list[str]) -> Iterator[str]:
    if type(old) is not type(new):
        yield f"{path} has changed its type, from {old!r} to {new!r}"
    elif path.rpartition(".")[2] in varying_fields:
        return
    elif isinstance(old, dict) and isinstance(new, dict):
        for field in old:
            if field in new:
                yield from differences(old[field], new[field], f"{path}.{field}", varying_fields)
            else:
                yield f"{path}.{field} is missing"
        # A histogram's keys are numbers, and so are data and not fields.
        for field in new:
            if field not in old and field[0].isdigit():
                yield f"{path} has gained the key {field}"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index in range(len(old)):
            yield from differences(old[index], new[index], f"{path}[{index}]", varying_fields)
    elif old != new:
        yield f"{path} has changed from {old!r} to {new!r}"


def main() -> None:
    old_file, new_file, *varying_fields = sys.argv[1:]
    old = read_lines(old_file)
    if not old:
        sys.exit(f"{old_file} is empty")
    found = list(differences(old, read_lines(new_file), "lines", varying_fields))
    if found:
        sys.exit("\n".join(found))


main()

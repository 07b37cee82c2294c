"""Brings a board to its plain form, like `013/320/003`, which is how the program's JSON has it.

A matrix is written out here. Any other text is read by the program.
"""

import json
import re
import reprlib
from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet
from typing import Any

from . import _arguments as arguments
from ._command import Command
from ._errors import InputError

PLAIN_FORM = re.compile("[0-7]+(/[0-7]+)*")
# A system limits the length of a command's arguments. These many characters fit, even at four bytes each.
MOST_CHARACTERS_IN_ARGUMENTS = 25_000


def is_plain(text: str) -> bool:
    rows = text.split("/")
    return PLAIN_FORM.fullmatch(text) is not None and all(len(row) == len(rows) for row in rows)


def from_matrix(name: str, matrix: object, *, may_have_free_cells: bool = False) -> str:
    rows = ordered_items(name, matrix, "a string, or a square matrix of integers")
    if not rows:
        raise InputError(f"{name} has no rows")
    row_texts = []
    for row_index, row in enumerate(rows):
        row_name = f"{name}[{row_index}]"
        cells = ordered_items(row_name, row, "a row of integers")
        if len(cells) != len(rows):
            raise InputError(f"{name} is not square: it has {len(rows)} rows, but {row_name} has length {len(cells)}")
        row_text = ""
        for column_index, cell in enumerate(cells):
            if cell is None and may_have_free_cells:
                row_text += "."
            else:
                row_text += arguments.symbol(f"{row_name}[{column_index}]", cell)
        row_texts.append(row_text)
    return "/".join(row_texts)


def ordered_items(name: str, value: Any, wanted: str) -> list[Any]:
    # To iterate over a DataFrame gives its headings, and over a SymPy matrix its cells.
    if hasattr(value, "to_numpy"):
        value = value.to_numpy()
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, AbstractSet):
        raise arguments.refusal(name, value, f"{wanted}; a set has no order")
    return arguments.items(name, value, wanted)


def from_texts(texts: Sequence[str]) -> list[str]:
    """The plain form of each text, which must hold one board."""
    others = dict.fromkeys(text for text in texts if not is_plain(text))
    plain_forms: dict[str, str] = {}
    for batch in batches(list(others)):
        plain_forms.update(zip(batch, read_one_from_each(batch), strict=True))
    return [plain_forms.get(text, text) for text in texts]


def batches(texts: Sequence[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    characters = 0
    for text in texts:
        if batch and characters + len(text) > MOST_CHARACTERS_IN_ARGUMENTS:
            yield batch
            batch = []
            characters = 0
        batch.append(text)
        characters += len(text) + 1
    if batch:
        yield batch


def read_one_from_each(texts: Sequence[str]) -> list[str]:
    if len(texts[0]) > MOST_CHARACTERS_IN_ARGUMENTS:
        # Such a text is alone in its batch.
        command = Command(["check", "--json", "--file=-"], input=texts[0])
    else:
        command = Command(["check", "--json", "--", *texts])
    boards = command.answers(lambda answer: str(answer["board"]))
    # The program refuses an argument with no board, so equal numbers mean one from each.
    if len(boards) == len(texts):
        return boards
    if len(texts) == 1:
        raise InputError(f"{reprlib.repr(texts[0])} holds {len(boards)} boards, where one is wanted")
    middle = len(texts) // 2
    return read_one_from_each(texts[:middle]) + read_one_from_each(texts[middle:])


def as_input(plain_forms: Sequence[str]) -> str:
    """Boards for `--file -`. As bare lines, those of size 1 could pass for the cells of another."""
    return "".join(json.dumps({"board": board}) + "\n" for board in plain_forms)

"""The cycles of given boards."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from . import _arguments as arguments
from . import _board_text as board_text
from ._arguments import PathLike, Rule
from ._board import Board, BoardLike, board_of, plain_forms
from ._command import Command


@dataclass(frozen=True, kw_only=True)
class Check:
    """What is known of one board. In an `if`, it is true only if the board is perfect.

    cycles: The length of each cycle, ascending.
    canonical: The least of the board's images under the rule's symmetries.
    orbit: How many different images it has.
    """

    board: Board
    rule: Rule
    perfect: bool
    cycles: tuple[int, ...]
    canonical: Board
    orbit: int

    def __bool__(self) -> bool:
        return self.perfect


def check(board: BoardLike, *, rule: Rule = "sequential") -> Check:
    """Finds a board's cycles. Each call starts a process, so for many boards `check_all` is far faster."""
    [answer] = check_all([Board(board)], rule=rule)
    return answer


def check_all(boards: Iterable[BoardLike], *, rule: Rule = "sequential", progress: bool = True) -> list[Check]:
    """Checks each of many boards, on all cores. The answers keep their order."""
    command = ["check", "--json", "--file=-", *arguments.flags({"rule": arguments.text("rule", rule)})]
    texts = plain_forms(boards)
    if not texts:
        return []
    return Command(command, input=board_text.as_input(texts), shows_progress=progress).answers(check_from_json)


def read_boards(path: PathLike, *, progress: bool = True) -> list[Board]:
    """The boards in a file, in any form that the program reads. A skipped title gives a warning."""
    command = ["check", "--json", *arguments.flags({"file": arguments.path("path", path)})]
    return Command(command, shows_progress=progress).answers(board_of)


def check_from_json(answer: Any) -> Check:
    return Check(
        board=Board(answer["board"]),
        rule=answer["rule"],
        perfect=answer["perfect"],
        cycles=tuple(answer["cycles"]),
        canonical=Board(answer["canonical"]),
        orbit=answer["orbit"],
    )

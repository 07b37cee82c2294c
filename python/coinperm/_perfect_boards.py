"""Perfect boards that need no search."""

from . import _arguments as arguments
from ._arguments import Symbols
from ._board import Board, board_of
from ._command import Command


def construct(size: int) -> Board:
    """A perfect board of any odd size up to 1001, by a formula."""
    command = ["construct", "--json", *arguments.flags({"size": arguments.integer("size", size)})]
    return Command(command).answer(board_of)


def sample(
    size: int,
    *,
    symbols: Symbols = "0123",
    count: int = 1,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = True,
) -> list[Board]:
    """Independent random perfect boards. The same seed gives the same ones.

    Up to size 5 they are exactly uniform. Beyond that they are nearly so, and a warning says how near.
    """
    options: arguments.Options = {
        "size": arguments.integer("size", size),
        "symbols": arguments.symbols(symbols),
        "count": arguments.integer("count", count),
        "seed": arguments.integer("seed", seed),
        "threads": arguments.optional_integer("threads", threads),
    }
    command = ["sample", "--format=jsonl", *arguments.flags(options)]
    return Command(command, shows_progress=progress).answers(board_of)

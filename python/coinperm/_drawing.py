"""Pictures of a board and its game."""

from typing import Literal

from . import _arguments as arguments
from . import _board_text as board_text
from ._arguments import PathLike, Rule
from ._board import Board, BoardLike
from ._picture import Picture, figure_flags, render


def draw(
    board: BoardLike,
    path: PathLike | None = None,
    *,
    view: Literal["board", "graph", "torus", "play"] | None = None,
    rule: Rule = "sequential",
    start: tuple[tuple[int, int], tuple[int, int]] | None = None,
    steps: int | None = None,
    caption: bool = True,
    width: str | None = None,
) -> Picture:
    """Draws a board's arrows, its graph of states, its coins' paths, or its game in motion.

    With a `path`, it also writes that file, whose extension picks the format. `start` is the two coins' cells, each as
    (row, column) counted from 1. `steps` ends an animation early. `width` is like "8.5cm".
    """
    options = {
        "view": arguments.optional_text("view", view),
        "rule": arguments.text("rule", rule),
        "start": None if start is None else start_text(start),
        "steps": arguments.optional_integer("steps", steps),
    }
    command = ["draw", "--file=-", *arguments.flags(options), *figure_flags(caption, width)]
    board_input = board_text.as_input([str(Board(board))])
    return render(command, path, usual_format="gif" if view == "play" else "svg", input=board_input)


def start_text(start: object) -> str:
    wanted = "two cells, such as ((1, 1), (3, 2))"
    cells = arguments.items("start", start, wanted)
    if len(cells) != 2:
        raise arguments.refusal("start", start, wanted)
    cell_texts = []
    for index, cell in enumerate(cells):
        row, column = arguments.pair(f"start[{index}]", cell, "(1, 1)")
        cell_texts.append(f"{row},{column}")
    return "/".join(cell_texts)

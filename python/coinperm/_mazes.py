"""Solving mazes, and hunting for long ones."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from . import _arguments as arguments
from . import _board_text as board_text
from ._arguments import Duration, PathLike, Symbols
from ._board import Board, BoardLike, plain_forms
from ._command import Command
from ._picture import Picture, figure_flags, render


@dataclass(frozen=True, kw_only=True)
class Maze:
    """A board as a maze: two coins leave the centre, and must both get back.

    shortest: The moves in a shortest solution, or None if there is no solution.
    solutions: How many solutions are that short.
    path: The states of one shortest solution, each as two (row, column) cells counted from 1.
    """

    board: Board
    shortest: int | None
    solutions: int
    states: int
    moves: int
    dead_ends: int
    path: tuple[tuple[tuple[int, int], tuple[int, int]], ...] = field(repr=False)

    def draw(
        self,
        path: PathLike | None = None,
        *,
        view: Literal["graph", "puzzle", "solution"] = "graph",
        caption: bool = True,
        width: str | None = None,
    ) -> Picture:
        """Draws every state and move, the puzzle with its rules, or a solution. With a `path`, it writes that file."""
        options = {"view": arguments.text("view", view)}
        command = ["maze", "--file=-", *arguments.flags(options), *figure_flags(caption, width)]
        return render(command, path, input=board_text.as_input([str(self.board)]))


@dataclass(frozen=True, kw_only=True)
class Hunt:
    """How a hunt ended.

    maze: The longest maze found, or None if no maze with a solution was.
    exhaustive: Whether it is proven that no better maze exists.
    """

    maze: Maze | None
    exhaustive: bool
    boards_solved: int
    seconds: float


def solve(board: BoardLike) -> Maze:
    """Solves the maze on a board of odd size."""
    [maze] = solve_all([Board(board)])
    return maze


def solve_all(boards: Iterable[BoardLike], *, threads: int | None = None, progress: bool = True) -> list[Maze]:
    """Solves each of many mazes, on all cores. The answers keep their order."""
    options = {"threads": arguments.optional_integer("threads", threads)}
    texts = plain_forms(boards)
    if not texts:
        return []
    command = ["maze", "--json", "--file=-", *arguments.flags(options)]
    mazes = Command(command, input=board_text.as_input(texts), shows_progress=progress).answers(maze_from_json)
    # The program answers once if all the boards are the same.
    maze_on = {str(maze.board): maze for maze in mazes}
    return [maze_on[text] for text in texts]


def hunt(
    size: int,
    *,
    symbols: Symbols = "0123",
    unique: bool = False,
    time_limit: Duration = "1m",
    seed: int = 0,
    threads: int | None = None,
    progress: bool = True,
) -> Hunt:
    """Looks for the maze whose shortest solution is longest; with `unique`, among those that have only one.

    Ctrl-C raises `Interrupted`, which has the best so far. A hunt cannot be resumed.
    """
    options: arguments.Options = {
        "size": arguments.integer("size", size),
        "symbols": arguments.symbols(symbols),
        "unique": arguments.switch("unique", unique),
        "time-limit": arguments.duration("time_limit", time_limit),
        "seed": arguments.integer("seed", seed),
        "threads": arguments.optional_integer("threads", threads),
    }
    command = ["maze", "--hunt", "--json", *arguments.flags(options)]
    return Command(command, shows_progress=progress).answer(hunt_from_json)


def maze_from_json(answer: Any) -> Maze:
    return Maze(
        board=Board(answer["board"]),
        shortest=answer["shortest"],
        solutions=int(answer["solutions"]),
        states=answer["states"],
        moves=answer["moves"],
        dead_ends=answer["dead_ends"],
        path=tuple((tuple(first), tuple(second)) for first, second in answer["path"]),
    )


def hunt_from_json(answer: Any) -> Hunt:
    return Hunt(
        maze=None if answer["board"] is None else maze_from_json(answer),
        exhaustive=answer["exhaustive"],
        boards_solved=answer["boards_solved"],
        seconds=answer["seconds"],
    )

"""A board, as a value."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, SupportsIndex, TypeAlias

from . import _arguments as arguments
from . import _board_text as board_text
from ._errors import InputError
from ._picture import render

if TYPE_CHECKING:
    import numpy
    from numpy.typing import DTypeLike, NDArray

# The program draws no larger board.
LARGEST_DRAWN_SIZE = 151


class ArrayLike(Protocol):
    def __array__(self) -> Any: ...


@dataclass(frozen=True, init=False, repr=False)
class Board:
    """A square board of the symbols 0 to 7, which are ↓ → ↑ ← ↘ ↗ ↖ ↙.

    Make one from a list of rows, a NumPy array, a name like "Cycle625", or any text that the program reads, such as
    "013/320/003" or "{{0,1,3},{3,2,0},{0,0,3}}". `str(board)` is the form with slashes.
    """

    _text: str

    def __init__(self, board: "BoardLike", /) -> None:
        text = as_text("board", board)
        if not board_text.is_plain(text):
            [text] = board_text.read_one_from_each([text])
        object.__setattr__(self, "_text", text)

    @property
    def size(self) -> int:
        """The number of rows."""
        return self._text.count("/") + 1

    def to_list(self) -> list[list[int]]:
        """The rows, from the top."""
        return [[int(digit) for digit in row] for row in self._text.split("/")]

    def to_numpy(self) -> "NDArray[numpy.int64]":
        """A new array of shape (size, size)."""
        import numpy

        return numpy.array(self.to_list(), dtype=numpy.int64)

    def __array__(self, dtype: "DTypeLike | None" = None, copy: bool | None = None) -> "NDArray[Any]":
        if copy is False:
            raise ValueError("a Board holds no array, so it must be copied")
        array = self.to_numpy()
        return array if dtype is None else array.astype(dtype)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Board({self._text!r})"

    def _repr_svg_(self) -> str | None:
        if self.size > LARGEST_DRAWN_SIZE:
            return None
        return render(["draw", "--file=-"], None, input=board_text.as_input([self._text])).data.decode()


BoardLike: TypeAlias = Board | str | Iterable[Iterable[SupportsIndex]] | ArrayLike


def as_text(name: str, board: object) -> str:
    if isinstance(board, (Board, str)):
        return str(board)
    return board_text.from_matrix(name, board)


def plain_forms(boards: Iterable[BoardLike]) -> list[str]:
    # A DataFrame would come apart into its headings.
    if hasattr(boards, "columns"):
        raise InputError("boards is a whole table; give one column of it, such as frame['board']")
    listed = arguments.items("boards", boards, "a list of boards")
    return board_text.from_texts([as_text(f"boards[{index}]", board) for index, board in enumerate(listed)])


def board_of(answer: Any) -> Board:
    """The board in an answer's field `board`."""
    return Board(answer["board"])

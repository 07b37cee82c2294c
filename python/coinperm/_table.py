"""A table of counts, by size and set of symbols."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from . import _arguments as arguments
from . import _layout as layout
from ._arguments import PathLike, Symbols
from ._command import Command
from ._errors import Error
from ._estimate import Estimate, estimate_from_json
from ._picture import Picture, figure_flags, render

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, kw_only=True)
class Cell:
    """The perfect boards of one size on one set of symbols. With too little time, it has no count and no estimate.

    perfect: The exact count, or None.
    equivalents: Under `symbols="all"`, the other sets that have the same counts.
    """

    size: int
    symbols: str
    perfect: int | None
    estimate: Estimate | None
    equivalents: tuple[str, ...]

    def __str__(self) -> str:
        if self.perfect is not None:
            return f"{self.perfect:,}"
        return "unknown" if self.estimate is None else str(self.estimate)


@dataclass(frozen=True, kw_only=True, repr=False)
class Table:
    """A cell for each size and set of symbols. `table[5, "012"]` is one of them."""

    cells: tuple[Cell, ...]
    # The command that made it. While its folder has the runs, another format takes no new work.
    _arguments: tuple[str, ...] = field(compare=False)
    _folder: Path = field(compare=False)

    def __getitem__(self, key: tuple[int, Symbols]) -> Cell:
        size, symbols = key
        for cell in self.cells:
            sets = [sorted(digits) for digits in (cell.symbols, *cell.equivalents)]
            if cell.size == size and sorted(arguments.symbols(symbols)) in sets:
                return cell
        raise KeyError(key)

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator[Cell]:
        return iter(self.cells)

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each cell.

        The column `perfect` has Python integers, and None where there is no exact count. `estimate`, `low` and `high`
        are floats, and NaN where there is no estimate.
        """
        import pandas

        estimates = [cell.estimate for cell in self.cells]
        columns = {
            "size": pandas.Series([cell.size for cell in self.cells], dtype="int64"),
            "symbols": pandas.Series([cell.symbols for cell in self.cells]),
            # Left to itself, pandas would make floats of a column that has a None.
            "perfect": pandas.Series([cell.perfect for cell in self.cells], dtype=object),
            "estimate": pandas.Series([each.value if each else None for each in estimates], dtype="float64"),
            "low": pandas.Series([each.low if each else None for each in estimates], dtype="float64"),
            "high": pandas.Series([each.high if each else None for each in estimates], dtype="float64"),
            "caveat": pandas.Series([each.caveat if each else None for each in estimates], dtype=object),
        }
        return pandas.DataFrame(columns)

    def to_latex(self) -> str:
        """A `tabular` that needs no package."""
        return Command([*self._same_command(), "--format=latex"]).text()

    def save(
        self, path: PathLike, *, format: Literal["text", "latex", "csv", "wolfram", "json", "bfile"] | None = None
    ) -> Path:
        """Writes the table in a format, which by default the extension picks. Gives the path."""
        file = arguments.path("path", path)
        options: arguments.Options = {"output": file, "format": arguments.optional_text("format", format)}
        Command([*self._same_command(), *arguments.flags(options)]).text()
        return file

    def plot(
        self,
        path: PathLike | None = None,
        *,
        panel: Literal["count", "root", "law"] | None = None,
        caption: bool = True,
        width: str | None = None,
    ) -> Picture:
        """Plots the growth of the counts, or only the `panel` named. With a `path`, it writes that file."""
        return render([*self._same_command(), *figure_flags(caption, width, panel)], path, flag="plot")

    def _same_command(self) -> tuple[str, ...]:
        """The command, once it is known that it still gives these cells."""
        if not self._folder.is_dir():
            raise Error(f"this table is written from its runs, but {self._folder} is gone; call table() again")
        if Command([*self._arguments, "--json"], shows_progress=True).answer(cells_from_json) != self.cells:
            raise Error("this table is out of date, since its runs have changed; call table() again")
        return self._arguments

    def __repr__(self) -> str:
        return "\n".join([layout.as_text(self._rows()), *self._notes()])

    def _repr_html_(self) -> str:
        return layout.as_html(self._rows(), align="right", notes=self._notes())

    def _rows(self) -> list[list[str]]:
        """Sizes go down the page, unless there are more sets than sizes."""
        sizes = list(dict.fromkeys(cell.size for cell in self.cells))
        sets = list(dict.fromkeys(cell.symbols for cell in self.cells))
        rows = [["", *sets]]
        for size in sizes:
            rows.append([f"{size}×{size}", *(str(self[size, symbols]) for symbols in sets)])
        if len(sets) > len(sizes):
            return [list(column) for column in zip(*rows, strict=True)]
        return rows

    def _notes(self) -> list[str]:
        if all(cell.estimate is None for cell in self.cells):
            return []
        return ["≈ marks an estimate, with its 95% interval in brackets. The other counts are exact."]


def cells_from_json(cells: Any) -> tuple[Cell, ...]:
    return tuple(cell_from_json(cell) for cell in cells)


def cell_from_json(cell: Any) -> Cell:
    return Cell(
        size=cell["size"],
        symbols=cell["symbols"],
        perfect=None if cell["perfect"] is None else int(cell["perfect"]),
        estimate=estimate_from_json(cell),
        equivalents=tuple(cell.get("equivalents", ())),
    )

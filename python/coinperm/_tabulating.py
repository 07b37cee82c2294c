"""Making a table, from earlier runs where there are some."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from . import _arguments as arguments
from ._arguments import Duration, PathLike, Symbols
from ._command import Command
from ._coordinator import Coordinator
from ._errors import Error, InputError, warn
from ._place import at_path, own_folder
from ._report import Report
from ._stored_runs import merge, runs, work_done
from ._table import Table, cells_from_json


def table(
    sizes: Iterable[int],
    *,
    symbols: str | Iterable[Symbols] = "0123",
    time_limit: Duration = "10s",
    precision: float | str | None = None,
    threads: int | None = None,
    state: PathLike | None = None,
    coordinator: Coordinator | None = None,
    progress: bool = True,
) -> Table:
    """Counts the perfect boards of each size on each set of symbols.

    A cell is exact if its search fits `time_limit`, which is for each cell, and is an estimate otherwise. `symbols` is
    one set, a list like ["012", "0123"], or "all".

    The table starts from the runs in the working directory, or in `state`, and from those of a `coordinator`. Any more
    work is done on this machine. Ctrl-C saves it.
    """
    size_list = sorted({arguments.integer("a size", size) for size in arguments.items("sizes", sizes, "a list")})
    sets = symbol_sets(symbols)
    if not size_list or not sets:
        raise InputError("a table needs at least one size, and one set of symbols")
    options: arguments.Options = {
        "sizes": ",".join(map(str, size_list)),
        "symbols": ",".join(sets),
        "time-limit": arguments.duration("time_limit", time_limit),
        "precision": arguments.share("precision", precision),
        "threads": arguments.optional_integer("threads", threads),
    }

    earlier_runs = [] if coordinator is None else runs(coordinator=coordinator)
    if state is None:
        place = own_folder("table", {"sizes": size_list, "symbols": sorted(sets)})
        earlier_runs += runs()
    else:
        place = at_path(arguments.path("state", state))
    assert place.path is not None
    copy_runs([run for run in earlier_runs if is_of_a_cell(run, size_list, sets)], place.path, progress)

    command = ("table", *place.flags, *arguments.flags(options))
    cells = Command([*command, "--json"], shows_progress=progress).answer(cells_from_json)
    return Table(cells=cells, _arguments=command, _folder=place.path)


def symbol_sets(symbols: str | Iterable[Symbols]) -> list[str]:
    if isinstance(symbols, str):
        return [digits.strip() for digits in symbols.split(",")]
    wanted = 'a string like "012", or a list of sets like ["012", "0123"]'
    sets = arguments.items("symbols", symbols, wanted)
    if not all(isinstance(each, Iterable) for each in sets):
        raise arguments.refusal("symbols", sets, wanted)
    return [arguments.symbols(each) for each in sets]


def is_of_a_cell(run: Report, sizes: Sequence[int], sets: Sequence[str]) -> bool:
    """The program looks for a cell's runs under their usual names, like `5x5-012-perfect`."""
    has_usual_name = run.name == f"{run.size}x{run.size}-{run.symbols}-{run.mode}"
    has_symbols = "all" in sets or any(set(symbols) == set(run.symbols) for symbols in sets)
    return has_usual_name and run.mode != "spectrum" and run.size in sizes and has_symbols


def copy_runs(reports: Sequence[Report], folder: Path, progress: bool) -> None:
    """Merges into the folder each run that has got further than the folder's own copy."""
    own_runs = runs(state=folder) if (folder / "ledger.sqlite").exists() else []
    work_held = {run.name: work_done(run) for run in own_runs}
    for report in sorted(reports, key=work_done, reverse=True):
        if report.name in work_held and work_held[report.name] >= work_done(report):
            continue
        try:
            work_held[report.name] = work_done(merge([report], state=folder, progress=progress))
        except Error as error:
            warn(f"the table does not use {report.name} of {report.state or 'the coordinator'}: {error}")

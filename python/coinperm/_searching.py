"""Starting and resuming runs, here or through a coordinator."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal, SupportsIndex, TypeAlias

from . import _arguments as arguments
from . import _board_text as board_text
from ._arguments import Duration, Options, PathLike, Rule, Symbols
from ._board import Board, BoardLike
from ._coordinator import Coordinator
from ._errors import InputError
from ._place import Place, named_by_user, own_folder
from ._report import Report, report_from_json

Template: TypeAlias = BoardLike | Iterable[Iterable[SupportsIndex | None]]

# A setting with its usual value has no effect on the name of a run's folder.
USUAL_SETTINGS = {"rule": "sequential", "seed": 0, "keep": 1000, "max-spectra": 50_000}


def search(
    size: int | None = None,
    *,
    symbols: Symbols = "0123",
    mode: Literal["perfect", "spectrum"] | None = None,
    where: str | None = None,
    template: Template | None = None,
    rule: Rule = "sequential",
    spectra: bool = False,
    max_spectra: int = 50_000,
    symmetry: bool = True,
    seed: int = 0,
    keep: int | Literal["all"] = 1000,
    name: str | None = None,
    time_limit: Duration | None = None,
    stop_after: int | None = None,
    part: tuple[int, int] | None = None,
    audit: float | None = None,
    threads: int | None = None,
    state: PathLike | None = None,
    coordinator: Coordinator | None = None,
    wait: bool = True,
    progress: bool = True,
) -> Report:
    """Counts the perfect boards of a size. With `mode="spectrum"` it also histograms every board's cycles.

    The options are the flags of `coinperm search`, which docs/searching.md explains. `where` is a condition like
    "longest>=600", and implies spectrum mode. A `template` has "." or None for a free cell. `part=(0, 4)` is the first
    of four parts.

    Ctrl-C saves the work and raises `Interrupted`, and the same call resumes it. With a `coordinator`, its workers do
    the search, and `wait=False` returns at once.
    """
    if mode is None:
        mode = "perfect" if where is None else "spectrum"
    if mode not in ("perfect", "spectrum"):
        raise arguments.refusal("mode", mode, '"perfect" or "spectrum"; for an estimate, call estimate()')
    definition: Options = {
        "size": arguments.optional_integer("size", size),
        "symbols": arguments.symbols(symbols),
        "mode": mode,
        "where": arguments.optional_text("where", where),
        "template": template_text(template),
        "rule": arguments.text("rule", rule),
        "spectra": arguments.switch("spectra", spectra),
        "max-spectra": arguments.integer("max_spectra", max_spectra),
        "no-symmetry": not arguments.switch("symmetry", symmetry),
        "seed": arguments.integer("seed", seed),
        "keep": keep_value(keep),
        "name": arguments.optional_text("name", name),
    }
    limits: Options = {
        "time-limit": arguments.duration("time_limit", time_limit),
        "stop-after": arguments.optional_integer("stop_after", stop_after),
        "part": part_text(part),
        "audit": arguments.share("audit", audit),
        "threads": arguments.optional_integer("threads", threads),
    }
    place = named_by_user(state, coordinator) or folder_of(definition)
    return work_on({**definition, **limits}, place, wait, progress)


def estimate(
    size: int | None = None,
    *,
    symbols: Symbols = "0123",
    precision: float | str | None = None,
    time_limit: Duration | None = None,
    template: Template | None = None,
    seed: int = 0,
    keep: int | Literal["all"] = 1000,
    name: str | None = None,
    part: tuple[int, int] | None = None,
    audit: float | None = None,
    threads: int | None = None,
    state: PathLike | None = None,
    coordinator: Coordinator | None = None,
    wait: bool = True,
    progress: bool = True,
) -> Report:
    """Estimates the number of perfect boards from random samples. The answer is the report's `estimate`.

    It stops once the 95% interval is within `precision`, like "1%" or 0.01, or at `time_limit`. With neither, it goes
    on until Ctrl-C. A later call with a finer precision adds to the same samples. The rest is as for `search`.
    """
    definition: Options = {
        "size": arguments.optional_integer("size", size),
        "symbols": arguments.symbols(symbols),
        "mode": "estimate",
        "template": template_text(template),
        "seed": arguments.integer("seed", seed),
        "keep": keep_value(keep),
        "name": arguments.optional_text("name", name),
    }
    limits: Options = {
        "precision": arguments.share("precision", precision),
        "time-limit": arguments.duration("time_limit", time_limit),
        "part": part_text(part),
        "audit": arguments.share("audit", audit),
        "threads": arguments.optional_integer("threads", threads),
    }
    place = named_by_user(state, coordinator) or folder_of(definition)
    return work_on({**definition, **limits}, place, wait, progress)


def work_on(options: Options, place: Place, wait: bool, progress: bool) -> Report:
    def convert(report: Any) -> Report:
        return report_from_json(report, place)

    wait = arguments.switch("wait", wait)
    if place.path is not None:
        if not wait:
            raise InputError("wait=False needs a coordinator, to go on with the run")
        return place.command("search", "--json", *arguments.flags(options), progress=progress).answer(convert)
    if options["threads"] is not None:
        raise InputError("with a coordinator, each worker chooses its own threads; leave out threads")
    command = place.command("submit", "--json", *arguments.flags({**options, "wait": wait}), progress=progress)
    message = (
        "interrupted; the coordinator goes on with any run that it has taken, and the same call waits for it again"
    )
    return replace(command, interruption_message=message).answer(convert)


def folder_of(definition: Options) -> Place:
    """The program refuses a bad name or bad symbols before it makes any folder."""
    details = {name: value for name, value in definition.items() if is_unusual(name, value)}
    if "name" in details:
        return own_folder(str(details["name"]), {})
    size = details.pop("size", None)
    shape = "template" if size is None else f"{size}x{size}"
    symbols = "".join(sorted(str(details.pop("symbols"))))
    mode = details.pop("mode")
    return own_folder(f"{shape}-{symbols}-{mode}", details)


def is_unusual(name: str, value: object) -> bool:
    return value is not None and value is not False and value != USUAL_SETTINGS.get(name)


def template_text(template: object) -> str | None:
    if template is None:
        return None
    if isinstance(template, (Board, str)):
        return str(template)
    return board_text.from_matrix("template", template, may_have_free_cells=True)


def keep_value(keep: object) -> int | str:
    return "all" if keep == "all" else arguments.integer("keep", keep)


def part_text(part: object) -> str | None:
    if part is None:
        return None
    index, count = arguments.pair("part", part, "(0, 4) for the first of four parts")
    return f"{index}/{count}"

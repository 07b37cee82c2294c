"""Finding the runs that folders, archives and coordinators hold, and joining them."""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any

from . import _arguments as arguments
from ._arguments import PathLike
from ._coordinator import Coordinator
from ._errors import Error, InputError, warn
from ._place import Place, at_path, named_by_user, usual_folder, usual_places
from ._report import Report, fetch_report, local_path, report_from_json

# The statuses of a run that has no count to give.
FAULTS = ("damaged", "unbalanced", "unsettled")


def runs(*, state: PathLike | None = None, coordinator: Coordinator | None = None) -> list[Report]:
    """A report of each run in a folder or with a coordinator; by default, of each in the working directory.

    If several of the working directory's folders have a run, its report is of the copy that has got furthest. These
    reports leave out `histograms.spectra`, which `refresh` fetches.
    """
    place = named_by_user(state, coordinator)
    if place is not None:
        return reports_in(place)
    reports = []
    for place in usual_places():
        try:
            reports += reports_in(place)
        except Error as error:
            warn(f"{place.path} is left out: {error}")
    furthest = {identity(report): report for report in sorted(reports, key=work_done)}
    return sorted(furthest.values(), key=lambda report: report.name)


def status(name: str, *, state: PathLike | None = None, coordinator: Coordinator | None = None) -> Report:
    """The report of the run with this name. It does no work on the run, though another process may."""
    name = arguments.text("name", name)
    place = named_by_user(state, coordinator)
    if place is not None:
        return fetch_report(place, name)
    reports = runs()
    named = [report for report in reports if report.name == name]
    if not named:
        names = ", ".join(report.name for report in reports) or "none"
        raise InputError(f"{usual_folder()} has no run named {name}; its runs are: {names}")
    if len(named) > 1:
        folders = " and ".join(str(report.state) for report in named)
        raise InputError(f"different searches are named {name}, in {folders}; pick one with state=")
    return named[0].refresh()


def read_archive(path: PathLike) -> Report:
    """The report of the run in an archive. Its boards, witnesses and plots come from that file too."""
    file = arguments.path("path", path)
    if not file.is_file():
        raise InputError(f"{file} is not a file")
    place = at_path(file)
    [listed] = list_runs(place)
    return fetch_report(place, listed["name"])


def merge(
    sources: Iterable[PathLike | Report],
    *,
    state: PathLike,
    name: str | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Report:
    """Joins the parts of one run in the folder `state`. Each source is an archive, a folder or a report.

    If the sources hold several runs, `name` picks one. To fill any gaps, repeat the search with the same `state`.
    """
    target = at_path(arguments.path("state", state))
    listed = arguments.items("sources", sources, "a list of archives, folders or reports")
    if not listed:
        raise InputError("sources is empty, so there is nothing to merge")
    options = {
        "run": only_name(listed) if name is None else arguments.text("name", name),
        "threads": arguments.optional_integer("threads", threads),
    }
    with ExitStack() as stack:
        paths = []
        for source in listed:
            is_report = isinstance(source, Report)
            paths.append(stack.enter_context(local_path(source)) if is_report else arguments.path("a source", source))
        command = target.command("merge", "--json", *arguments.flags(options), *map(str, paths), progress=progress)
        return command.answer(lambda report: report_from_json(report, target))


def only_name(sources: Iterable[PathLike | Report]) -> str:
    names = set()
    for source in sources:
        if isinstance(source, Report):
            names.add(source.name)
        else:
            names.update(run["name"] for run in list_runs(at_path(arguments.path("a source", source))))
    if len(names) != 1:
        raise InputError(f"the sources hold {len(names)} runs, {sorted(names)}; pick one with name=")
    return names.pop()


def list_runs(place: Place) -> list[Any]:
    return place.command("status", "--json").answer(list)


def reports_in(place: Place) -> list[Report]:
    reports = []
    for run in list_runs(place):
        if run["status"] in FAULTS:
            warn(f"{run['name']} is left out, since it is {run['status']}: {run['reason']}")
        else:
            reports.append(report_from_json(run, place))
    return reports


def identity(report: Report) -> tuple[object, ...]:
    """What copies of one run have in common. Two folders may give one name to different searches."""
    return (
        report.name,
        report.size,
        report.symbols,
        report.template,
        report.rule,
        report.mode,
        report.where,
        report.seed,
    )


def work_done(report: Report) -> tuple[bool, int, int]:
    """Of two copies of a run, the one that has got further has the greater."""
    return report.complete, report.covered, report.samples or 0

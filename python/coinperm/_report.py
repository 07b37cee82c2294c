"""A run's report, and what can be done with the run."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from . import _arguments as arguments
from . import _layout as layout
from ._arguments import PathLike, Rule
from ._board import Board, board_of
from ._errors import warn
from ._estimate import Estimate, estimate_from_json
from ._histograms import Histograms, histograms_from_json
from ._picture import Picture, figure_flags, render
from ._place import Place, at_path


@dataclass(frozen=True, kw_only=True)
class Counts:
    """What a search has counted so far. Until it is complete, these are not the counts of any set of boards."""

    perfect: int
    matches: int | None
    histograms: Histograms | None


@dataclass(frozen=True, kw_only=True)
class Provenance:
    """Some code that computed a run's results, and when. A paper should give its release and commit."""

    release: str | None
    commit: str | None
    kernel: str
    first_date: str | None
    last_date: str | None


@dataclass(frozen=True, kw_only=True)
class Verification:
    """What `Report.verify` found, in sentences.

    share_recomputed: The share of the run's work that was done again, from 0 to 1.
    """

    established: tuple[str, ...]
    not_established: tuple[str, ...]
    share_recomputed: float


@dataclass(frozen=True, kw_only=True, repr=False)
class Report:
    """A run, as it was at one instant.

    Only a complete run has final counts. Until then `perfect`, `perfect_classes`, `matches`, `matching_classes` and
    `histograms` are None, and `so_far` has what has been counted.

    reason: Why it stopped, or the theorem that settled it.
    space: How many boards there are.
    covered: How many of them the search has dealt with.
    matches: How many boards meet the condition `where`.
    so_far: None for an estimate, which counts nothing.
    estimate: Of the perfect boards in the whole space. None if the run is complete, or there is too little to tell.
    samples: How many samples an estimate has drawn.
    kept: How many boards are stored.
    """

    name: str
    size: int
    symbols: str
    template: str | None
    rule: Rule
    mode: Literal["perfect", "spectrum", "estimate"]
    where: str | None
    seed: int
    status: Literal["complete", "running", "paused", "cancelled", "stopped"]
    reason: str | None
    space: int
    covered: int
    perfect: int | None
    perfect_classes: int | None
    matches: int | None
    matching_classes: int | None
    histograms: Histograms | None
    so_far: Counts | None
    estimate: Estimate | None
    samples: int | None
    kept: int
    cpu_seconds: float
    provenance: tuple[Provenance, ...]
    _place: Place = field(compare=False)

    @property
    def complete(self) -> bool:
        """Whether its counts are final."""
        return self.status == "complete"

    @property
    def state(self) -> Path | None:
        """The folder or archive that holds the run, as the command line's `--state`. None with a coordinator."""
        return self._place.path

    def refresh(self) -> "Report":
        """A new report of the same run."""
        return fetch_report(self._place, self.name)

    def cancel(self) -> "Report":
        """Stops the work on the run, and keeps its results. The call that began it resumes it."""
        command = self._place.command("cancel", "--json", "--", self.name)
        return command.answer(lambda report: report_from_json(report, self._place))

    def boards(self, *, progress: bool = True) -> list[Board]:
        """The kept boards: perfect ones, or the matches of `where`. With symmetry, no two are of one class.

        A complete run that found more than it kept gives a warning.
        """
        if self.where is None:
            found = self.perfect_classes or self.perfect
        else:
            found = self.matching_classes or self.matches
        if found is not None and found > self.kept:
            warn(f"{self.name} kept only {self.kept:,} of the {found:,} that it found; search with keep='all' for more")
        return self._place.command("export", "--format=jsonl", "--", self.name, progress=progress).answers(board_of)

    def witnesses(
        self, histogram: Literal["longest_cycle", "cycle_count"] = "longest_cycle", *, progress: bool = True
    ) -> dict[int, Board]:
        """A board for each value of a histogram."""
        if histogram not in ("longest_cycle", "cycle_count"):
            raise arguments.refusal("histogram", histogram, '"longest_cycle" or "cycle_count"')
        command = self._place.command("export", "--witnesses", "--format=jsonl", "--", self.name, progress=progress)
        witnesses = command.answers(dict)
        return {witness["value"]: board_of(witness) for witness in witnesses if witness["histogram"] == histogram}

    def plot(
        self,
        path: PathLike | None = None,
        *,
        panel: Literal["longest_cycle", "cycle_count", "cycle_length"] | None = None,
        caption: bool = True,
        width: str | None = None,
    ) -> Picture:
        """Plots the histograms, or only the one named `panel`. With a `path`, it writes that file."""
        words = ["--histograms", *figure_flags(caption, width, panel), "--", self.name]
        return render(["export", *self._place.flags, *words], path, environment=self._place.environment)

    def archive(self, path: PathLike) -> Path:
        """Writes the run as one small file, to send or publish. Gives its path."""
        file = arguments.path("path", path)
        self._place.command("archive", f"--output={file}", "--", self.name).text()
        return file

    def verify(
        self,
        *,
        sample: int | Literal["all"] = 3,
        kernel: str | None = None,
        threads: int | None = None,
        progress: bool = True,
    ) -> Verification:
        """Checks the run's accounts, and computes `sample` of its ranges again. Raises `Error` if anything is wrong.

        By default that is done by other code than the run's, which can be far slower than `kernel="auto"`.
        """
        options: arguments.Options = {
            "sample": "all" if sample == "all" else arguments.integer("sample", sample),
            "kernel": arguments.optional_text("kernel", kernel),
            "threads": arguments.optional_integer("threads", threads),
        }
        with local_path(self) as path:
            words = ["--json", *arguments.flags(options), "--", self.name]
            return at_path(path).command("verify", *words, progress=progress).answer(verification_from_json)

    def __repr__(self) -> str:
        return f"{self.name}: {self._standing()}\n{layout.as_text(self._facts(), indent='  ')}"

    def _repr_html_(self) -> str:
        return layout.as_html([(self.name, self._standing()), *self._facts()], align="left")

    def _standing(self) -> str:
        if self.reason is None:
            return self.status
        return f"{self.status}, because {self.reason}"

    def _facts(self) -> list[tuple[str, str]]:
        subject = f"{self.size}×{self.size} on {self.symbols}"
        if self.template is not None:
            subject += f", template {self.template}"
        if self.rule != "sequential":
            subject += f", {self.rule} rule"
        facts = [("space", subject)]
        if self.samples is not None and not self.complete:
            facts.append(("samples", f"{self.samples:,}"))
        facts += self._count_facts()
        # Beside matches, an estimate of the perfect boards would pass for one of them.
        if self.estimate is not None and self.where is None:
            facts.append(("estimate", f"{self.estimate} (95% interval)"))
            if self.estimate.caveat is not None:
                facts.append(("caution", self.estimate.caveat))
        elif self.mode == "estimate" and not self.complete:
            facts.append(("estimate", "none yet, since too few perfect boards were met; there may be none"))
        facts.append(("kept", f"{self.kept:,}"))
        facts.append(("CPU time", f"{self.cpu_seconds:,.1f} s"))
        return facts

    def _count_facts(self) -> list[tuple[str, str]]:
        if self.so_far is None:
            return []
        doubt = "" if self.complete else " so far (not final)"
        facts = [("covered", f"{self.covered:,} of {self.space:,} boards")]
        if self.so_far.matches is not None:
            facts.append(("where", str(self.where)))
            facts.append(("matches", with_classes(self.so_far.matches, self.matching_classes) + doubt))
        facts.append(("perfect", with_classes(self.so_far.perfect, self.perfect_classes) + doubt))
        histograms = self.so_far.histograms
        if histograms is not None and histograms.longest_cycle:
            facts.append(("longest cycle", f"{max(histograms.longest_cycle):,}{doubt}"))
            facts.append(("fewest cycles", f"{min(histograms.cycle_count):,}{doubt}"))
            facts.append(("most cycles", f"{max(histograms.cycle_count):,}{doubt}"))
        return facts


def with_classes(boards: int, classes: int | None) -> str:
    if not classes:
        return f"{boards:,}"
    return f"{boards:,}, in {classes:,} {'class' if classes == 1 else 'classes'}"


@contextmanager
def local_path(report: Report) -> Iterator[Path]:
    """A folder or archive that holds the run. One that is with a coordinator is fetched, for the `with` block."""
    if report.state is not None:
        yield report.state
        return
    with tempfile.TemporaryDirectory() as folder:
        yield report.archive(Path(folder, "run.coinperm"))


def fetch_report(place: Place, name: str) -> Report:
    return place.command("status", "--json", "--", name).answer(lambda report: report_from_json(report, place))


def report_from_json(report: Any, place: Place) -> Report:
    is_complete = report["status"] == "complete"
    counts = Counts(
        perfect=int(report["perfect"]),
        matches=optional_count(report["matches"]),
        histograms=histograms_from_json(report),
    )
    has_counts = is_complete or report["mode"] != "estimate"
    return Report(
        name=report["name"],
        size=report["size"],
        symbols=report["symbols"],
        template=report["template"],
        rule=report["rule"],
        mode=report["mode"],
        where=report["condition"],
        seed=int(report["seed"]),
        status=report["status"],
        reason=report["reason"],
        space=int(report["space"]),
        covered=int(report["covered"]),
        perfect=counts.perfect if is_complete else None,
        perfect_classes=optional_count(report["perfect_classes"]) if is_complete else None,
        matches=counts.matches if is_complete else None,
        matching_classes=optional_count(report["matching_classes"]) if is_complete else None,
        histograms=counts.histograms if is_complete else None,
        so_far=counts if has_counts else None,
        estimate=estimate_from_json(report),
        samples=optional_count(report["samples"]),
        kept=int(report["kept"]),
        cpu_seconds=report["cpu_seconds"],
        provenance=tuple(provenance_from_json(entry) for entry in report["provenance"]),
        _place=place,
    )


def optional_count(digits: str | None) -> int | None:
    return None if digits is None else int(digits)


def provenance_from_json(entry: Any) -> Provenance:
    return Provenance(
        release=entry["release"],
        commit=entry["commit"],
        kernel=entry["kernel"],
        first_date=entry["first_date"],
        last_date=entry["last_date"],
    )


def verification_from_json(answer: Any) -> Verification:
    return Verification(
        established=tuple(answer["established"]),
        not_established=tuple(answer["not_established"]),
        share_recomputed=answer["share_recomputed"],
    )

"""The histograms of a run in spectrum mode."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, kw_only=True)
class Histograms:
    """Each takes a value to its count, in ascending order. A value whose count is 0 is left out.

    complete: Whether the counts are final.
    longest_cycle: How many boards have a longest cycle of each length.
    cycle_count: How many boards have each number of cycles.
    cycle_length: How many cycles, on all the boards, have each length.
    spectra: Under `spectra=True`, how many boards have each spectrum, like "2^14 6^2 585". None past `max_spectra`.
    """

    complete: bool
    longest_cycle: Mapping[int, int]
    cycle_count: Mapping[int, int]
    cycle_length: Mapping[int, int]
    spectra: Mapping[str, int] | None

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each value, and a column for each of the three histograms.

        The counts stay Python integers, so that they and their sums are exact at any size. If they are not final, each
        column's name ends in `_so_far`.
        """
        import pandas

        histograms = {
            "longest_cycle": self.longest_cycle,
            "cycle_count": self.cycle_count,
            "cycle_length": self.cycle_length,
        }
        values = sorted({value for counts in histograms.values() for value in counts})
        suffix = "" if self.complete else "_so_far"
        columns = {name + suffix: [counts.get(value, 0) for value in values] for name, counts in histograms.items()}
        return pandas.DataFrame(columns, index=pandas.Index(values, name="value", dtype="int64"), dtype=object)


def histograms_from_json(report: Any) -> Histograms | None:
    histograms = report["histograms"]
    if histograms is None:
        return None
    spectra = report["spectra"]
    return Histograms(
        complete=report["status"] == "complete",
        longest_cycle=counts_by_value(histograms["longest_cycle"]),
        cycle_count=counts_by_value(histograms["cycle_count"]),
        cycle_length=counts_by_value(histograms["cycle_length"]),
        spectra=None if spectra is None else {spectrum: int(count) for spectrum, count in spectra.items()},
    )


def counts_by_value(histogram: Mapping[str, str]) -> dict[int, int]:
    return dict(sorted((int(value), int(count)) for value, count in histogram.items()))

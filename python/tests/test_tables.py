import dataclasses
import math
import shutil

import pytest
from support import RESULTS, wait_until

import coinperm
from coinperm import Cell, Estimate, Histograms

# A float holds none of these, and no integer of NumPy's holds the last.
LARGE_COUNTS = [2**53 + 1, 2**63 + 1, 2**64 + 1]


def test_a_table_has_exact_cells_in_every_format():
    table = coinperm.table(range(2, 4), symbols=["012", [0, 1, 2, 3]])
    assert [cell.perfect for cell in table] == [0, 0, 504, 10_944]
    assert table[3, "210"].perfect == 504
    assert repr(table).splitlines() == ["     012  0123", "2×2  0    0", "3×3  504  10,944"]
    assert ">10,944<" in table._repr_html_()
    assert "\\begin{tabular}" in table.to_latex()
    assert table.save("table.tex").read_text() == table.to_latex()
    assert "3,0123,10944" in table.save("table.txt", format="csv").read_text()
    assert "<svg" in table.plot()._repr_svg_()


def test_a_cell_that_cannot_be_counted_is_an_estimate():
    table = coinperm.table([3, 7], symbols="012", precision="10%", time_limit="1h")
    assert table[7, "012"].perfect is None
    assert table[7, "012"].estimate.low > 0
    assert "≈ marks an estimate" in repr(table)
    frame = table.to_pandas()
    assert frame["perfect"].tolist() == [504, None]
    assert math.isnan(frame["estimate"][0])
    assert frame["estimate"][1] == table[7, "012"].estimate.value


def test_all_sets_name_their_equivalents():
    table = coinperm.table([3], symbols="all")
    assert "013" in table[3, "012"].equivalents
    assert repr(table).splitlines()[0].split() == ["3×3"]


def test_a_table_starts_from_earlier_runs():
    coinperm.merge([RESULTS / "5x5-0123-perfect.coinperm"], state="coinperm-state")
    assert coinperm.table([5], time_limit=0.01)[5, "0123"].perfect == 219_067_096_800


def test_a_table_whose_runs_have_changed_is_not_written():
    table = coinperm.table([7], symbols="012", precision="20%", time_limit="1h", state="shared")
    earlier = table[7, "012"].estimate
    wait_until(lambda: coinperm.estimate(7, symbols="012", time_limit=0.1, state="shared").estimate != earlier)
    with pytest.raises(coinperm.Error, match="out of date"):
        table.to_latex()


@pytest.mark.parametrize(
    ("sizes", "symbols", "cause"),
    [
        (5, "012", "a list"),
        ([3.5], "012", "an integer"),
        ([], "012", "at least one"),
        ([3], [0, 1, 2], "a string like"),
    ],
)
def test_bad_axes_are_refused(sizes, symbols, cause):
    with pytest.raises(coinperm.InputError, match=cause):
        coinperm.table(sizes, symbols=symbols)


@pytest.mark.parametrize("count", LARGE_COUNTS)
def test_a_table_with_missing_cells_goes_to_pandas_exactly(count):
    unknown = Cell(size=9, symbols="012", perfect=None, estimate=None, equivalents=())
    exact = dataclasses.replace(unknown, size=5, perfect=count)
    estimated = dataclasses.replace(unknown, size=7, estimate=Estimate(value=2.0, low=1.0, high=4.0, caveat="few"))
    frame = dataclasses.replace(coinperm.table([1]), cells=(exact, estimated, unknown)).to_pandas()
    assert frame["perfect"].tolist() == [count, None, None]
    assert frame["caveat"].tolist() == [None, "few", None]
    assert frame.pivot(index="size", columns="symbols", values="perfect").loc[5, "012"] == count
    assert f"5,012,{count}," in frame.to_csv()


@pytest.mark.parametrize("count", LARGE_COUNTS)
def test_histograms_go_to_pandas_exactly(count):
    histograms = Histograms(
        complete=True, longest_cycle={2: count, 9: count}, cycle_count={1: count}, cycle_length={}, spectra=None
    )
    frame = histograms.to_pandas()
    assert frame["longest_cycle"].to_dict() == {1: 0, 2: count, 9: count}
    assert frame["longest_cycle"].sum() == 2 * count
    assert {type(cell) for cell in frame.to_numpy().flat} == {int}


def test_a_real_histogram_adds_up_to_its_space():
    frame = coinperm.read_archive(RESULTS / "4x4-0123-spectrum.coinperm").histograms.to_pandas()
    assert frame["longest_cycle"].sum() == frame["cycle_count"].sum() == 4**16
    assert frame.loc[126, "longest_cycle"] == 34_057_472


def test_a_cell_is_found_by_any_equivalent_set():
    table = coinperm.table([3], symbols="all")
    assert len(table) == 14
    assert table[3, [3, 1, 0]].perfect == table[3, "012"].perfect == 504


def test_a_table_whose_runs_are_gone_does_not_search_again():
    table = coinperm.table([3])
    shutil.rmtree("coinperm-state")
    with pytest.raises(coinperm.Error, match="is gone"):
        table.to_latex()

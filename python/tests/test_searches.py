import datetime
import pickle
from pathlib import Path

import numpy
import pytest
from support import RESULTS

import coinperm
from coinperm import CoinpermWarning, InputError


def test_a_complete_search_has_exact_counts():
    report = coinperm.search(3)
    assert report.complete
    assert (report.perfect, report.perfect_classes, report.space, report.covered) == (10_944, 76, 4**9, 4**9)
    assert type(report.perfect) is int
    assert report.estimate is None
    assert report.provenance[0].release
    assert "10,944, in 76 classes" in repr(report)
    assert pickle.loads(pickle.dumps(report)) == report


def test_the_kept_boards_are_one_of_each_class():
    answers = coinperm.check_all(coinperm.search(3).boards())
    assert all(answers)
    assert sum(answer.orbit for answer in answers) == 10_944


def test_an_incomplete_count_never_looks_final():
    report = coinperm.search(3, where="cycles<=3", part=(0, 2))
    assert not report.complete
    finals = [report.perfect, report.perfect_classes, report.matches, report.matching_classes, report.histograms]
    assert finals == [None] * 5
    assert 0 < report.so_far.perfect < 10_944
    for shown in (repr(report), report._repr_html_()):
        assert f"{report.so_far.matches:,} so far (not final)" in shown
    assert all(name.endswith("_so_far") for name in report.so_far.histograms.to_pandas())
    with pytest.warns(CoinpermWarning, match="is not complete"):
        report.boards()


def test_a_condition_counts_and_keeps_its_matches():
    report = coinperm.search(3, where="cycles<=3", keep="all")
    answers = coinperm.check_all(report.boards())
    assert {len(answer.cycles) for answer in answers} == {1, 3}
    assert sum(answer.orbit for answer in answers) == report.matches
    assert len(answers) == report.matching_classes
    assert "cycles&lt;=3" in report._repr_html_()


def test_histograms_spectra_and_witnesses_agree():
    report = coinperm.search(3, mode="spectrum", spectra=True)
    histograms = report.histograms
    assert histograms.longest_cycle[81] == histograms.spectra["81"] == 10_944
    assert sum(histograms.cycle_count.values()) == sum(histograms.spectra.values()) == 4**9
    witnesses = report.witnesses()
    assert list(witnesses) == list(histograms.longest_cycle)
    assert [max(answer.cycles) for answer in coinperm.check_all(witnesses.values())] == list(witnesses)
    witnesses = report.witnesses("cycle_count")
    assert [len(answer.cycles) for answer in coinperm.check_all(witnesses.values())] == list(histograms.cycle_count)


def test_a_template_may_be_a_matrix():
    report = coinperm.search(template=[[0, 1, 3], [3, 2, 0], [None] * 3])
    assert report.template == "013/320/..."
    assert coinperm.Board("Cycle81") in report.boards()
    assert coinperm.search(template="013/320/...").state == report.state


def test_an_estimate_is_never_a_count():
    report = coinperm.estimate(5, symbols="012", precision=0.05)
    assert (report.complete, report.perfect, report.so_far) == (False, None, None)
    assert report.estimate.low < report.estimate.value < report.estimate.high
    assert report.estimate.value == pytest.approx(1_402_211_500, rel=0.2)
    assert "≈" in repr(report)
    with pytest.raises(TypeError):
        int(report.estimate)


@pytest.mark.parametrize(
    ("value", "low", "high", "caveat", "shown"),
    [
        (1.1734e22, 1.1491e22, 1.2011e22, None, "≈ 1.17e22 [1.14e22, 1.21e22]"),
        (1.17342e22, 1.16861e22, 1.17825e22, None, "≈ 1.173e22 [1.168e22, 1.179e22]"),
        (2.2e36, 0.939e36, 5.21e36, "few samples", "≈ 2.2e36 [9.3e35, 5.3e36], not to be trusted"),
        (4.0, 4.0, 4.0, None, "≈ 4.0e0 [4.0e0, 4.0e0]"),
    ],
)
def test_an_interval_is_rounded_outward(value, low, high, caveat, shown):
    assert str(coinperm.Estimate(value=value, low=low, high=high, caveat=caveat)) == shown


def test_a_theorem_settles_an_estimate():
    report = coinperm.estimate(6)
    assert report.perfect == 0
    assert "because" in repr(report)


def test_a_search_has_one_folder_whatever_its_limits():
    first = coinperm.search(3, symbols="210", part=(0, 2))
    second = coinperm.search(3, symbols=[0, 1, 2], seed=0, time_limit=datetime.timedelta(hours=1), threads=1)
    assert first.state == second.state == Path("coinperm-state/python/3x3-012-perfect").absolute()
    assert first.refresh().perfect == 504


def test_folders_keep_their_names():
    report = coinperm.search(3, where="cycles<=3", seed=1, symmetry=False)
    assert report.state.name == "3x3-0123-spectrum-7fad71303517"
    assert coinperm.search(3, name="mine").state.name == "mine"


def test_runs_are_found_by_name_in_any_usual_folder(monkeypatch, tmp_path):
    assert coinperm.runs() == []
    coinperm.search(3, state="coinperm-state", part=(0, 2))
    report = coinperm.search(3)
    coinperm.search(1, name="tiny")
    assert [run.name for run in coinperm.runs()] == ["3x3-0123-perfect", "tiny"]
    assert coinperm.status("3x3-0123-perfect").perfect == 10_944
    assert coinperm.status("3x3-0123-perfect", state="coinperm-state").perfect is None
    with pytest.raises(InputError, match="no run named huge; its runs are: 3x3-0123-perfect, tiny"):
        coinperm.status("huge")
    monkeypatch.chdir(tmp_path.parent)
    assert len(report.boards()) == 76


def test_a_ruined_folder_hides_no_other_run():
    ruined = coinperm.search(1)
    coinperm.search(3)
    (ruined.state / "ledger.sqlite").write_text("not a ledger" * 1000)
    with pytest.warns(CoinpermWarning, match="1x1-0123-perfect is left out"):
        assert [run.name for run in coinperm.runs()] == ["3x3-0123-perfect"]


def test_the_environment_can_move_the_folders(monkeypatch, tmp_path):
    monkeypatch.setenv("COINPERM_STATE", "elsewhere")
    monkeypatch.setenv("COINPERM_LOG", "off")
    assert coinperm.search(1).state == tmp_path / "elsewhere/python/1x1-0123-perfect"


def test_parts_are_archived_merged_and_verified():
    first = coinperm.search(3, part=(0, 2), state="first")
    second = coinperm.search(3, part=(1, 2), state="second")
    whole = coinperm.merge([first.archive("first.coinperm"), second], state="whole")
    assert whole.perfect == 10_944
    verification = coinperm.read_archive(whole.archive("whole.coinperm")).verify(sample="all")
    assert verification.share_recomputed == pytest.approx(1)
    assert verification.established
    with pytest.raises(InputError, match="--kernel"):
        whole.verify(kernel="abacus")


def test_a_merge_of_several_runs_needs_a_name():
    coinperm.search(1, state="both")
    coinperm.search(3, state="both")
    with pytest.raises(InputError, match="pick one with name="):
        coinperm.merge(["both"], state="new")
    assert coinperm.merge(["both"], state="new", name="3x3-0123-perfect").perfect == 10_944


def test_a_published_archive_is_read_and_a_damaged_one_refused():
    archive = RESULTS / "5x5-0123-perfect.coinperm"
    assert coinperm.read_archive(archive).perfect == 219_067_096_800
    Path("cut.coinperm").write_bytes(archive.read_bytes()[:-1])
    with pytest.raises(coinperm.Error, match="get another copy"):
        coinperm.read_archive("cut.coinperm")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": 3.0}, "size is 3.0, but must be an integer"),
        ({"size": True}, "size is True"),
        ({"size": -3}, "number of rows"),
        ({"size": 12}, "only --mode estimate goes so far"),
        ({"size": None}, "give --size"),
        ({"symbols": 12}, 'a string like "012"'),
        ({"symbols": [0, 12]}, "from 0 to 7"),
        ({"symbols": "../9"}, "--symbols"),
        ({"name": "../outside"}, "letters, digits"),
        ({"name": "--json"}, "letters, digits"),
        ({"where": "longest>>3"}, r"\^"),
        ({"spectra": "no"}, "True or False"),
        ({"time_limit": True}, "number of seconds"),
        ({"time_limit": -1}, "like 90s"),
        ({"time_limit": float("nan")}, "like 90s"),
        ({"part": (2, 2)}, "--part"),
        ({"part": "0/2"}, "two integers"),
        ({"keep": 1.5}, "keep is 1.5"),
        ({"state": ""}, "a path"),
        ({"wait": False}, "needs a coordinator"),
        ({"coordinator": "lab-1:7625"}, "must be a Coordinator"),
    ],
)
def test_a_bad_option_is_refused_and_leaves_nothing(options, cause):
    with pytest.raises(InputError, match=cause) as caught:
        coinperm.search(**{"size": 3, **options})
    assert "--help" not in str(caught.value)
    assert list(Path().iterdir()) == []


def test_different_searches_of_one_name_are_not_taken_for_each_other():
    coinperm.search(3, symbols="012", name="mine")
    coinperm.search(3, name="mine", state="coinperm-state")
    assert {report.perfect for report in coinperm.runs()} == {504, 10_944}
    with pytest.raises(InputError, match="different searches are named mine"):
        coinperm.status("mine")


@pytest.mark.parametrize(("options", "found"), [({}, 76), ({"symmetry": False}, "10,944"), ({"where": "cycles=1"}, 76)])
def test_a_list_of_boards_that_was_cut_short_says_so(options, found):
    with pytest.warns(CoinpermWarning, match=f"kept only 5 of the {found} "):
        assert len(coinperm.search(3, keep=5, **options).boards()) == 5


def test_an_estimate_that_met_no_board_says_so():
    assert "there may be none" in repr(coinperm.estimate(template="00000/" * 4 + "0000.", time_limit=0.1))


@pytest.mark.parametrize("options", [{"mode": "estimate"}, {"time_limit": numpy.timedelta64(5, "ns")}])
def test_what_would_run_without_end_is_refused(options):
    with pytest.raises(InputError, match="but must be"):
        coinperm.search(3, **options)

import pickle
import subprocess
from pathlib import Path

import pytest
from support import press_ctrl_c, wait_until, with_ctrl_c

import coinperm
from coinperm import Coordinator

TOKEN = "a-token-that-only-this-test-knows"


@pytest.fixture
def address(start_python, monkeypatch):
    """Starts a coordinator on the folder `served`."""
    with monkeypatch.context() as environment:
        environment.setenv("COINPERM_TOKEN", TOKEN)
        start_python("-m", "coinperm", "coordinator", "--listen=127.0.0.1:0", "--state=served")
    wait_until(Path("served/join").exists)
    first_line = Path("served/join").read_text().splitlines()[0]
    return first_line.removeprefix("COINPERM_COORDINATOR=")


@pytest.fixture
def coordinator(address, start_python):
    """It has a worker."""
    start_python("-m", "coinperm", "worker", "--join=served/join", "--threads=1")
    return Coordinator(address, token=TOKEN)


def test_a_coordinators_workers_search_and_the_token_stays_hidden(coordinator, commands):
    report = coinperm.search(3, mode="spectrum", coordinator=coordinator)
    assert (report.perfect, report.state) == (10_944, None)
    assert len(report.boards()) == 76
    assert coinperm.check(report.witnesses()[81]).perfect
    assert report.plot().format == "svg"
    assert report.verify().established
    assert coinperm.read_archive(report.archive("run.coinperm")).histograms == report.histograms
    assert coinperm.status(report.name, coordinator=coordinator).perfect == 10_944
    assert not Path("coinperm-state").exists()
    assert TOKEN not in f"{commands} {coordinator} {vars(report)}"
    assert TOKEN.encode() not in pickle.dumps(report)


def test_a_table_has_the_coordinators_runs(coordinator):
    report = coinperm.search(3, coordinator=coordinator)
    assert coinperm.table([3], coordinator=coordinator)[3, "0123"].perfect == 10_944
    tables_copy = coinperm.status(report.name)
    assert (tables_copy.cpu_seconds, tables_copy.provenance) == (report.cpu_seconds, report.provenance)


def test_a_coordinators_workers_estimate(coordinator):
    report = coinperm.estimate(5, symbols="012", precision="5%", coordinator=coordinator)
    assert report.perfect is None
    assert report.estimate.value == pytest.approx(1_402_211_500, rel=0.2)


def test_a_run_is_submitted_without_waiting_and_cancelled(address):
    Path("token").write_text(TOKEN)
    coordinator = Coordinator(address, token_file="token")
    report = coinperm.search(5, coordinator=coordinator, wait=False)
    assert report.perfect is None
    assert report.cancel().status == "cancelled"
    assert [run.status for run in coinperm.runs(coordinator=coordinator)] == ["cancelled"]


def test_ctrl_c_leaves_the_run_with_the_coordinator(address, start_python):
    coordinator = Coordinator(address, token=TOKEN)
    code = f"import coinperm; coinperm.search(5, coordinator=coinperm.Coordinator({address!r}, token_file='token'))"
    Path("token").write_text(TOKEN)
    waiting = start_python("-c", with_ctrl_c(code), stderr=subprocess.PIPE)
    assert any("waiting for a worker" in line for line in waiting.stderr)
    press_ctrl_c(waiting)
    assert "coinperm.Interrupted: interrupted; the coordinator goes on" in waiting.stderr.read()
    assert [run.status for run in coinperm.runs(coordinator=coordinator)] == ["stopped"]


def test_a_coordinator_is_found_by_its_folder_or_the_environment(address, monkeypatch):
    monkeypatch.setenv("COINPERM_TOKEN", TOKEN)
    assert coinperm.search(4, coordinator=Coordinator(state="served")).perfect == 0
    with pytest.raises(coinperm.Error, match="no coordinator has started"):
        coinperm.runs(coordinator=Coordinator())
    monkeypatch.setenv("COINPERM_COORDINATOR", address)
    assert [run.state for run in coinperm.runs(coordinator=Coordinator())] == [None]
    assert coinperm.search(1).refresh().state is not None


def test_a_wrong_token_is_an_error(address):
    with pytest.raises(coinperm.Error, match="token") as caught:
        coinperm.runs(coordinator=Coordinator(address, token="another-token-that-is-long-enough"))
    assert "another-token" not in str(caught.value)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"pin": "12"}, "64 hexadecimal digits"),
        ({"ca_cert": "absent.pem"}, "cannot read .*absent.pem"),
        ({"token_file": "token"}, "only one of token and token_file"),
        ({"token": "two\nlines"}, "one line"),
    ],
)
def test_bad_credentials_are_refused(address, options, cause):
    with pytest.raises(coinperm.InputError, match=cause):
        coinperm.runs(coordinator=Coordinator(address, **{"token": TOKEN, **options}))

"""Progress, Ctrl-C, and several calls at once."""

import os
import pty
import subprocess
from pathlib import Path

import pytest
from jupyter_client.manager import start_new_kernel
from support import (
    LONG_RUN,
    LONG_SEARCH,
    PATIENCE_SECONDS,
    long_run,
    long_run_is_under_way,
    press_ctrl_c,
    wait_until,
    with_ctrl_c,
)

import coinperm
from coinperm import _progress


def test_ctrl_c_saves_and_the_same_call_resumes(start_python):
    code = f"""
import coinperm
try:
    {LONG_SEARCH}
except coinperm.Interrupted as interrupted:
    print(interrupted.result.covered)
    raise
"""
    search = start_python("-c", with_ctrl_c(code), stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    wait_until(long_run_is_under_way)

    # Meanwhile another search may run in the same directory, but not the same search.
    assert coinperm.search(3).perfect == 10_944
    with pytest.raises(coinperm.Error, match="another coinperm process is using"):
        coinperm.search(5, mode="spectrum")

    press_ctrl_c(search)
    output, errors = search.communicate()
    assert "coinperm.Interrupted: interrupted; the work so far is saved" in errors
    assert int(output) == long_run().covered
    resumed = coinperm.search(5, mode="spectrum", time_limit=0.2)
    assert resumed.state == long_run().state
    assert resumed.covered >= int(output) > 0


def test_the_program_gets_exactly_one_signal(start_python, stand_in):
    stand_in("""
import pathlib, signal, sys
watched = {signal.SIGINT, signal.SIGTERM}
signal.pthread_sigmask(signal.SIG_BLOCK, watched)
print('{"progress": "ready"}', file=sys.stderr, flush=True)
received = [signal.sigwait(watched), *signal.sigpending()]
pathlib.Path("signals").write_text(" ".join(signal.Signals(number).name for number in received))
""")
    search = start_python("-c", with_ctrl_c(f"import coinperm; {LONG_SEARCH}"), stderr=subprocess.PIPE)
    assert "ready\n" in search.stderr
    press_ctrl_c(search)
    search.communicate()
    assert Path("signals").read_text() == "SIGTERM"


def test_a_second_ctrl_c_does_not_wait(start_python, stand_in):
    stand_in("""
import os, pathlib, signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})
print('{"progress": "ready"}', file=sys.stderr, flush=True)
signal.sigwait({signal.SIGTERM})
pathlib.Path("id").write_text(str(os.getpid()))
signal.pause()
""")
    search = start_python("-c", with_ctrl_c(f"import coinperm; {LONG_SEARCH}"), stderr=subprocess.PIPE)
    assert "ready\n" in search.stderr
    press_ctrl_c(search)
    process_id = int(wait_until(lambda: Path("id").exists() and Path("id").read_text()))
    press_ctrl_c(search)
    search.communicate()
    with pytest.raises(ProcessLookupError):
        os.kill(process_id, 0)


def test_a_search_stops_when_python_is_killed(start_python):
    search = start_python("-c", f"import coinperm; {LONG_SEARCH}")
    wait_until(long_run_is_under_way)
    search.kill()
    wait_until(lambda: long_run().status == "stopped")
    assert long_run().covered > 0


def test_a_hunt_redraws_its_bar_in_a_terminal_and_ctrl_c_gives_its_best(start_python):
    screen, terminal = pty.openpty()
    code = "import coinperm; coinperm.hunt(7, time_limit='1h', threads=1)"
    hunt = start_python("-c", with_ctrl_c(code), stderr=terminal)
    os.close(terminal)
    shown = b""
    while b"\r\x1b[K[" not in shown or b" moves;" not in shown:
        shown += os.read(screen, 4096)
    press_ctrl_c(hunt)
    while b"exhaustive=False" not in shown:
        shown += os.read(screen, 4096)
    assert b"the answer is the best so far\r\nHunt(maze=Maze(board=Board(" in shown
    hunt.wait()
    os.close(screen)


def test_a_notebook_shows_progress_and_its_interrupt_saves():
    kernel, client = start_new_kernel(startup_timeout=PATIENCE_SECONDS)

    def next_message(kind):
        while (message := client.get_iopub_msg(timeout=PATIENCE_SECONDS))["msg_type"] != kind:
            assert message["msg_type"] != "error", message["content"]
        return message["content"]

    try:
        client.execute(f"import coinperm; {LONG_SEARCH}")
        while LONG_RUN not in next_message("update_display_data")["data"]["text/plain"]:
            pass
        kernel.interrupt_kernel()
        error = next_message("error")
        assert error["ename"] == "Interrupted"
        assert "the work so far is saved" in error["evalue"]
        assert "so far (not final)" in error["evalue"]
        assert long_run().status == "stopped"
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)


@pytest.mark.parametrize("progress", [True, False])
def test_progress_can_be_turned_off(progress, capfd, monkeypatch):
    monkeypatch.setattr(_progress, "FIRST_SHOWN_SECONDS", 0)
    coinperm.search(3, progress=progress)
    output, errors = capfd.readouterr()
    assert output == ""
    assert bool(errors) == progress


def test_a_crash_is_an_error_with_its_last_output(stand_in):
    stand_in("import os, sys; print('out of memory', file=sys.stderr, flush=True); os.kill(os.getpid(), 9)")
    with pytest.raises(coinperm.Error, match=r"ended by signal 9 .*\nout of memory"):
        coinperm.search(3)

"""The life of one process of the program: it starts, writes its log, is asked to stop, and never outlives Python."""

import contextlib
import os
import selectors
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from typing import IO

from ._binary import binary
from ._errors import Error

LONGEST_WAIT_SECONDS = 0.2
READ_BYTES = 1 << 16
# This waits for a line from Python. If Python dies instead, its end of the pipe closes, and `read` fails.
GUARD_SCRIPT = 'read -r line || kill -TERM "$1"'


class Process:
    def __init__(self, child: "subprocess.Popen[bytes]", selector: selectors.BaseSelector) -> None:
        self._child = child
        self._selector = selector
        self._unfinished_line = b""
        self.has_closed_log = False

    def read_log(self) -> list[str]:
        """The lines that have come from standard error, after at most a brief wait."""
        ready = self._selector.select(LONGEST_WAIT_SECONDS)
        if not ready:
            return []
        key, _events = ready[0]
        received = os.read(key.fd, READ_BYTES)
        if not received:
            self.has_closed_log = True
            received = b"\n"
        *lines, self._unfinished_line = (self._unfinished_line + received).split(b"\n")
        return [line.decode(errors="replace") for line in lines if line]

    def ask_to_stop(self) -> None:
        """The program saves its work on SIGTERM as on SIGINT, which a script's background jobs are born ignoring."""
        self._child.terminate()

    def exit_code(self) -> int:
        return self._child.wait()


@contextlib.contextmanager
def started(
    arguments: Sequence[str], environment: Mapping[str, str], stdin: IO[bytes], stdout: IO[bytes]
) -> Iterator[Process]:
    """Runs the program for the length of a `with` block."""
    command = [binary(), *arguments]
    with contextlib.ExitStack() as stack:
        try:
            # A terminal and Jupyter both signal Python's whole process group. The program takes a second signal to mean
            # "exit at once", so it gets a session of its own, and hears only from `ask_to_stop`.
            child = subprocess.Popen(
                command, env=environment, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, start_new_session=True
            )
        except OSError as cause:
            raise Error(f"cannot start {command[0]}: {cause.strerror}") from None
        stack.enter_context(child)
        # A block that is left early gives no time to save. That loses only the last few seconds of a search.
        stack.callback(child.kill)
        stack.enter_context(guarded(child.pid))
        selector = stack.enter_context(selectors.DefaultSelector())
        assert child.stderr is not None
        selector.register(child.stderr, selectors.EVENT_READ)
        yield Process(child, selector)


@contextlib.contextmanager
def guarded(process_id: int) -> Iterator[None]:
    """Has a shell stop the process if Python dies inside the block, even by `kill -9`."""
    guard = subprocess.Popen(
        ["/bin/sh", "-c", GUARD_SCRIPT, "coinperm-guard", str(process_id)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        yield
    finally:
        guard.communicate(b"\n")

"""Shows the program's progress bar in a notebook, a terminal or a log."""

import shutil
import sys
import time
from typing import Any, Protocol

# A call that ends sooner shows nothing.
FIRST_SHOWN_SECONDS = 1.0
REFRESH_SECONDS = 0.3
LONGEST_LOG_SILENCE_SECONDS = 300.0


class Screen(Protocol):
    def show(self, text: str) -> None: ...

    def clear(self) -> None: ...

    def seconds_until_next(self, elapsed_seconds: float) -> float: ...


class Progress:
    """The progress of one command."""

    def __init__(self, command_name: str, is_wanted: bool) -> None:
        self._screen = choose_screen() if is_wanted else None
        self._command_name = command_name
        self._began = time.monotonic()
        self._next_shown_at = FIRST_SHOWN_SECONDS
        self._bar = ""
        self._note = ""

    def set_bar(self, bar: str) -> None:
        self._bar = bar

    def set_note(self, note: str) -> None:
        """A line of the log, which is shown where the command has no bar."""
        self._note = note

    def refresh(self) -> None:
        elapsed = time.monotonic() - self._began
        if self._screen is None or elapsed < self._next_shown_at:
            return
        self._screen.show(self._bar or f"{self._command_name}: {elapsed:.0f} s so far\n{self._note}".strip())
        self._next_shown_at = elapsed + self._screen.seconds_until_next(elapsed)

    def clear(self) -> None:
        if self._screen is not None:
            self._screen.clear()


def choose_screen() -> Screen | None:
    ipython = sys.modules.get("IPython")
    if ipython is not None and hasattr(ipython.get_ipython(), "kernel"):
        return NotebookOutput(ipython.display)
    if sys.stderr is None:
        return None
    return Terminal() if sys.stderr.isatty() else LogLines()


class NotebookOutput:
    """One output of the cell, which is updated in place."""

    def __init__(self, ipython_display: Any) -> None:
        self._ipython_display = ipython_display
        self._handle: Any = None

    def show(self, text: str) -> None:
        if self._handle is None:
            self._handle = self._ipython_display.display({"text/plain": text}, raw=True, display_id=True)
        else:
            self._handle.update({"text/plain": text}, raw=True)

    def clear(self) -> None:
        if self._handle is not None:
            self.show("")

    def seconds_until_next(self, elapsed_seconds: float) -> float:
        return REFRESH_SECONDS


class Terminal:
    """A few lines that are redrawn. The cursor rests at the end of the last."""

    def __init__(self) -> None:
        self._lines_shown = 0

    def show(self, text: str) -> None:
        # A line that wrapped would be two lines to erase. Ctrl-C adds `^C` to the last.
        width = shutil.get_terminal_size().columns - len("^C ")
        lines = [line[:width] for line in text.splitlines()]
        self._replace_with(lines)

    def clear(self) -> None:
        self._replace_with([])

    def _replace_with(self, lines: list[str]) -> None:
        erase_line = "\r\x1b[K"
        move_up = "\x1b[A"
        erase_all = move_up.join([erase_line] * self._lines_shown)
        print(erase_all + "\n".join(lines), end="", file=sys.stderr, flush=True)
        self._lines_shown = len(lines)

    def seconds_until_next(self, elapsed_seconds: float) -> float:
        return REFRESH_SECONDS


class LogLines:
    """Where nothing can be redrawn, a line now and then. The time between them doubles."""

    def show(self, text: str) -> None:
        print("; ".join(text.splitlines()), file=sys.stderr, flush=True)

    def clear(self) -> None:
        pass

    def seconds_until_next(self, elapsed_seconds: float) -> float:
        return min(elapsed_seconds, LONGEST_LOG_SILENCE_SECONDS)

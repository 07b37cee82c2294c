"""Runs one command of the program, and turns its JSON log into progress, warnings and exceptions."""

import json
import logging
import os
import signal
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO, Any, TypeVar

from ._errors import Error, InputError, Interrupted, warn
from ._process import Process, started
from ._progress import Progress

Result = TypeVar("Result")

BAD_INPUT_CODE = 2
LOG_SETTINGS = {"COINPERM_LOG": "info", "COINPERM_LOG_FORMAT": "json", "COINPERM_LOG_PROGRESS": "1"}
USAGE_ADVICE = "For more information, try '--help'."

logger = logging.getLogger("coinperm")


@dataclass(frozen=True)
class Command:
    arguments: Sequence[str]
    input: str = ""
    # A token goes here, since anyone on the machine can read a process's arguments.
    environment: Mapping[str, str] = field(default_factory=dict, repr=False)
    shows_progress: bool = False
    # What Ctrl-C means, where the program does not say.
    interruption_message: str = "interrupted"

    def answer(self, convert: Callable[[Any], Result]) -> Result:
        """Converts the one JSON value that the command prints."""
        [answer] = self.answers(convert)
        return answer

    def answers(self, convert: Callable[[Any], Result]) -> list[Result]:
        """Converts each line of JSON that the command prints."""
        return self._run(lambda output: [convert(json.loads(line)) for line in output], convert)

    def text(self) -> str:
        return self._run(lambda output: output.read().decode(), None)

    def _run(self, read: Callable[[IO[bytes]], Result], convert_so_far: Callable[[Any], object] | None) -> Result:
        if any("\0" in argument for argument in self.arguments):
            raise InputError("an argument holds the character NUL")
        environment = {**os.environ, **LOG_SETTINGS, **self.environment}
        log = Log(Progress(self.arguments[0], self.shows_progress))
        # With files in place of pipes, neither side ever waits for the other to read.
        with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stdout:
            stdin.write(self.input.encode(errors="surrogateescape"))
            stdin.seek(0)
            try:
                with started(self.arguments, environment, stdin, stdout) as process:
                    was_interrupted = follow(process, log)
                    exit_code = process.exit_code()
            finally:
                log.progress.clear()
            stdout.seek(0)
            if was_interrupted:
                raise self._interruption(log, stdout, convert_so_far)
            if exit_code != 0:
                raise failure(exit_code, log)
            return read(stdout)

    def _interruption(self, log: "Log", output: IO[bytes], convert: Callable[[Any], object] | None) -> Interrupted:
        # Only a command that catches the signal has last words, and it prints its result before them.
        if log.last_words is None:
            return Interrupted(self.interruption_message)
        line = output.readline()
        if convert is None or not line.endswith(b"\n"):
            return Interrupted(log.last_words)
        result = convert(json.loads(line))
        interrupted = Interrupted(f"{log.last_words}\n{result}")
        interrupted.result = result
        return interrupted


class Log:
    """Sends each line of the program's log where it belongs."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.last_words: str | None = None
        # Lines that are not JSON, as from a crash.
        self.other_lines: list[str] = []

    def take(self, line: str) -> None:
        try:
            event = json.loads(line)
        except ValueError:
            event = None
        if not isinstance(event, dict):
            self.other_lines.append(line)
        elif "progress" in event:
            self.progress.set_bar(event["progress"])
        elif "exit_code" in event:
            self.last_words = event["message"].removesuffix(USAGE_ADVICE).rstrip()
        elif event["level"] in ("WARN", "ERROR") or "remark" in event:
            self.progress.clear()
            warn(with_fields(event))
        else:
            logger.info("%s", with_fields(event))
            self.progress.set_note(event.get("message", ""))


def with_fields(event: Mapping[str, Any]) -> str:
    """An event's message, and then fields such as the `cause` of a lost connection."""
    return " ".join([event.get("message", ""), *own_fields(event)])


def own_fields(event: Mapping[str, Any]) -> Iterator[str]:
    for name, value in event.items():
        if name not in ("timestamp", "level", "message", "spans", "remark"):
            yield f"{name}={value}"


def follow(process: Process, log: Log) -> bool:
    """Reads the log to its end, and gives whether Ctrl-C came. A second one does not wait for the work to be saved."""
    try:
        read_to_the_end(process, log)
    except KeyboardInterrupt:
        process.ask_to_stop()
        read_to_the_end(process, log)
        return True
    return False


def read_to_the_end(process: Process, log: Log) -> None:
    while not process.has_closed_log:
        for line in process.read_log():
            log.take(line)
        log.progress.refresh()


def failure(exit_code: int, log: Log) -> Error:
    if log.last_words is not None:
        return InputError(log.last_words) if exit_code == BAD_INPUT_CODE else Error(log.last_words)
    if exit_code < 0:
        summary = f"coinperm was ended by signal {-exit_code} ({signal.strsignal(-exit_code)})"
    else:
        summary = f"coinperm failed with exit code {exit_code}"
    return Error("\n".join([summary, *log.other_lines]))

"""Each test has an empty working directory, and ends the processes that it starts."""

import os
import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def empty_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith("COINPERM_") and name != "COINPERM_BINARY":
            monkeypatch.delenv(name)


@pytest.fixture
def start_python():
    """Starts Python with some arguments, in a process group of its own, as a terminal would."""
    processes = []

    def start(*arguments, **options):
        process = subprocess.Popen([sys.executable, *arguments], start_new_session=True, text=True, **options)
        processes.append(process)
        return process

    yield start
    for process in reversed(processes):
        with process:
            process.terminate()


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Puts some Python code in place of the program."""

    def install(code):
        program = tmp_path / "stand-in"
        program.write_text(f"#!{sys.executable}\n{code}")
        program.chmod(0o755)
        monkeypatch.setenv("COINPERM_BINARY", str(program))

    return install


@pytest.fixture
def commands(monkeypatch):
    """The arguments of each process that the module starts."""
    seen = []

    class RecordedPopen(subprocess.Popen):
        def __init__(self, arguments, **options):
            if arguments[0] != "/bin/sh":
                seen.append(arguments)
            super().__init__(arguments, **options)

    monkeypatch.setattr(subprocess, "Popen", RecordedPopen)
    return seen

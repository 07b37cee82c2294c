"""The wheel that COINPERM_WHEEL names finds its own program, however it is installed."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import coinperm

WHEEL = os.environ.get("COINPERM_WHEEL")
COUNT = "import coinperm; print(coinperm.search(3).perfect)"

needs_wheel = pytest.mark.skipif(WHEEL is None, reason="tests/engines/python.sh builds a wheel, and names it")


def install(*options):
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-compile", "--ignore-installed"]
    subprocess.run([*pip, *options, WHEEL], check=True)


def put_another_program(folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "coinperm").write_text("#!/bin/sh\necho another version\n")
    (folder / "coinperm").chmod(0o755)


def run_with_only(packages_folder, *arguments):
    """`-S` hides every other package, NumPy and pandas among them."""
    put_another_program(Path("path"))
    environment = {"PYTHONPATH": str(packages_folder), "PATH": str(Path("path").absolute())}
    return subprocess.run(
        [sys.executable, "-S", *arguments], env=environment, capture_output=True, text=True, check=False
    )


@needs_wheel
def test_with_a_target_folder():
    install("--target=a/b/target")
    # This is where pip's list of files says that the program is.
    put_another_program(Path("a/bin"))
    assert run_with_only("a/b/target", "-c", COUNT).stdout == "10944\n"
    assert run_with_only("a/b/target", "-m", "coinperm", "--version").stdout.startswith("coinperm ")
    assert Path("a/b/target/coinperm/py.typed").exists()


@needs_wheel
def test_with_a_prefix_as_for_one_user():
    install("--prefix=local", "--no-warn-script-location")
    [module] = Path("local").glob("**/coinperm/__init__.py")
    packages_folder = module.parent.parent
    assert run_with_only(packages_folder, "-c", COUNT).stdout == "10944\n"
    [program] = Path("local").glob("**/bin/coinperm")
    put_another_program(program.parent)
    assert "has been replaced by another" in run_with_only(packages_folder, "-c", COUNT).stderr


def test_the_public_names_are_those_listed_and_each_is_documented():
    assert sorted(name for name in vars(coinperm) if not name.startswith("_")) == sorted(coinperm.__all__)
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text()
    assert [name for name in coinperm.__all__ if f"`{name}" not in manual] == []

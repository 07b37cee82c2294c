"""Follows a tutorial as a reader would: once in the shell and once in Python, each in an empty folder.

Each command must succeed and print what the page shows, and each way must leave the files that the page's paper needs.
"""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

LEFT_OUT = "…"


def examples(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```$", page, flags=re.MULTILINE | re.DOTALL)
    assert found, f"the page has no example in {language}"
    return "".join(found)


def matches(shown, printed):
    pieces = [re.escape(piece) for piece in shown.split(LEFT_OUT)]
    return re.fullmatch(".*".join(pieces), printed, flags=re.DOTALL) is not None


def follow_shell(page):
    transcript = "\n" + examples(page, "console")
    for entry in transcript.split("\n$ ")[1:]:
        command, _, shown = entry.partition("\n")
        run = subprocess.run(["bash", "-o", "pipefail", "-c", command], capture_output=True, text=True, check=False)
        assert run.returncode == 0, f"{command} failed:\n{run.stderr}"
        assert matches(shown.rstrip(), run.stdout.rstrip()), f"{command} printed:\n{run.stdout}and not:\n{shown}"
        print(f"ok: {command}")


def follow_python(page):
    transcript = examples(page, "pycon").replace(LEFT_OUT, "...")
    test = doctest.DocTestParser().get_doctest(transcript, {}, "the tutorial", None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert outcome.attempted > 0
    assert outcome.failed == 0
    print(f"ok: {outcome.attempted} lines of Python")


def compile_paper(page):
    Path("paper.tex").write_text(examples(page, "latex"), encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout
    assert "Overfull" not in run.stdout, run.stdout
    print("ok: the paper")


def main():
    page = Path(sys.argv[1]).read_text(encoding="utf-8")
    start = Path.cwd()
    for follow in [follow_shell, follow_python]:
        folder = start / follow.__name__
        folder.mkdir()
        os.chdir(folder)
        follow(page)
        compile_paper(page)


if __name__ == "__main__":
    main()

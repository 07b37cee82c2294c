"""Rows of words, as text and as HTML. The first word of a row is its heading."""

import html
from collections.abc import Sequence


def as_text(rows: Sequence[Sequence[str]], indent: str = "") -> str:
    widths = [max(len(word) for word in column) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        padded = [word.ljust(width) for word, width in zip(row, widths, strict=True)]
        lines.append(indent + "  ".join(padded).rstrip())
    return "\n".join(lines)


def as_html(rows: Sequence[Sequence[str]], *, align: str, notes: Sequence[str] = ()) -> str:
    """The first row is the headings of the columns."""
    markup = "<table>"
    for row_index, row in enumerate(rows):
        markup += "<tr>"
        for column_index, word in enumerate(row):
            tag = "th" if row_index == 0 or column_index == 0 else "td"
            markup += f'<{tag} style="text-align: {align}">{html.escape(word)}</{tag}>'
        markup += "</tr>"
    markup += "</table>"
    return markup + "".join(f"<p>{html.escape(note)}</p>" for note in notes)

from pathlib import Path
from xml.etree import ElementTree

import pytest
from IPython.core.formatters import DisplayFormatter
from support import CYCLE_81

import coinperm


def shown_in_jupyter(value):
    forms, _metadata = DisplayFormatter().format(value)
    return forms


def test_a_board_draws_itself():
    svg = shown_in_jupyter(coinperm.Board(CYCLE_81))["image/svg+xml"]
    assert ElementTree.fromstring(svg).tag.endswith("svg")
    assert svg.encode() == coinperm.draw(CYCLE_81).data
    assert list(Path().iterdir()) == []


def test_a_picture_is_shown_and_written():
    picture = coinperm.draw("Cycle81", "-graph.png", view="graph")
    assert picture.data == Path("-graph.png").read_bytes()
    assert picture.data.startswith(b"\x89PNG")
    assert set(shown_in_jupyter(picture)) == {"text/plain", "image/png"}
    assert "data:image/gif;base64,R0lG" in shown_in_jupyter(coinperm.draw("Cycle81", view="play"))["text/html"]


def test_the_rule_changes_the_graph():
    assert coinperm.draw(CYCLE_81, view="graph") != coinperm.draw(CYCLE_81, view="graph", rule="simultaneous")


def test_a_bad_format_is_refused():
    with pytest.raises(coinperm.InputError, match="must end in"):
        coinperm.draw(CYCLE_81, "board.doc")


def test_mazes_and_histograms_are_drawn():
    maze = coinperm.solve("012/203/320")
    assert len({maze.draw(view=view) for view in ("graph", "puzzle", "solution")}) == 3
    assert "image/svg+xml" in shown_in_jupyter(coinperm.search(3, mode="spectrum").plot())
    with pytest.raises(coinperm.InputError, match="no histograms"):
        coinperm.search(3).plot()

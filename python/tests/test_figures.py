"""The options that fit a picture to a paper."""

from xml.etree import ElementTree

import pytest
from support import CYCLE_81

import coinperm


def words_of(picture):
    texts = ElementTree.fromstring(picture.data).iter("{http://www.w3.org/2000/svg}text")
    return ["".join(text.itertext()) for text in texts]


@pytest.fixture(params=["graph", "histograms", "growth", "maze"])
def draw(request):
    if request.param == "graph":
        return lambda *path, **options: coinperm.draw(CYCLE_81, *path, view="graph", **options)
    if request.param == "histograms":
        return coinperm.search(3, mode="spectrum").plot
    if request.param == "maze":
        return coinperm.solve("012/203/320").draw
    return coinperm.table([3]).plot


def test_a_figure_may_be_a_pdf(draw):
    assert draw("figure.pdf").data.startswith(b"%PDF")


def test_a_figure_takes_a_width(draw):
    assert draw(width="8.5cm") != draw(width="12cm")
    with pytest.raises(coinperm.InputError, match="--width"):
        draw(width="wide")


def test_a_caption_can_be_left_out(draw):
    assert len(words_of(draw(caption=False))) < len(words_of(draw()))


def test_a_board_may_be_tikz():
    assert b"\\begin{tikzpicture}" in coinperm.draw(CYCLE_81, "board.tex").data


def test_the_coins_start_where_they_are_put():
    pictures = {coinperm.draw(CYCLE_81, view="torus", start=((1, 1), cell)) for cell in [(1, 2), (2, 1)]}
    assert len(pictures) == 2
    with pytest.raises(coinperm.InputError, match="--start"):
        coinperm.draw(CYCLE_81, view="torus", start=((0, 0), (1, 1)))
    with pytest.raises(coinperm.InputError, match=r"start\[0\] is 1"):
        coinperm.draw(CYCLE_81, view="torus", start=(1, 1))


def test_one_panel_can_be_plotted_alone():
    report = coinperm.search(3, mode="spectrum")
    assert len(words_of(report.plot(panel="longest_cycle"))) < len(words_of(report.plot()))
    table = coinperm.table([3])
    assert len(words_of(table.plot(panel="root"))) < len(words_of(table.plot()))


def test_an_animation_can_end_early():
    assert len(coinperm.draw(CYCLE_81, view="play", steps=3).data) < len(coinperm.draw(CYCLE_81, view="play").data)

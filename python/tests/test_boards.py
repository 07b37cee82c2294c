import dataclasses
import itertools
import pickle
from pathlib import Path

import numpy
import pandas
import pytest
from support import CYCLE_81

import coinperm
from coinperm import Board, InputError


@pytest.mark.parametrize(
    "given",
    [
        CYCLE_81,
        tuple(map(tuple, CYCLE_81)),
        numpy.array(CYCLE_81, dtype=numpy.uint8),
        numpy.asfortranarray(CYCLE_81),
        list(numpy.array(CYCLE_81)),
        pandas.DataFrame(CYCLE_81),
        "013/320/003",
        "cycle81",
        "{{0,1,3},{3,2,0},{0,0,3}}",
        "↓→←/←↑↓/↓↓←",
        str(numpy.array(CYCLE_81)),
        "013\n320\n003\n",
        pytest.param("#" + "long " * 40_000 + "\n013/320/003", id="longer than an argument may be"),
    ],
)
def test_each_form_gives_the_same_board(given):
    board = Board(given)
    assert str(board) == "013/320/003"
    assert board.to_list() == CYCLE_81


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([[0, 1.5], [1, 0]], r"board\[0\]\[1\] is 1.5, but must be an integer"),
        (numpy.zeros((3, 3)), "is 0.0, but must be an integer"),
        ([[0, True], [1, 0]], "is True"),
        ([[0, numpy.True_], [1, 0]], "must be an integer"),
        (numpy.eye(2, dtype=bool), "is True"),
        (numpy.ma.masked_equal(CYCLE_81, 2), "is None"),
        ([[0, "1"], [1, 0]], "is '1'"),
        ([[0, 8], [1, 0]], "from 0 to 7"),
        ([[0, 10], [1, 0]], "from 0 to 7"),
        ([[0, -1], [1, 0]], "from 0 to 7"),
        ([[0, 1, 3], [3, 2], [0, 0, 3, 0]], r"not square.*board\[1\] has length 2"),
        ([[0, 1, 2, 3]], "not square"),
        ([0, 1, 2, 3], "a row of integers"),
        ([{0, 1}, {2, 3}], "no order"),
        ({0: [0, 1], 1: [2, 3]}, "square matrix"),
        ([], "no rows"),
        (13320003, "square matrix"),
        (None, "square matrix"),
        (b"013/320/003", "square matrix"),
        ("", "no board"),
        ("--help", "line 1|no board"),
        ("-", "line 1|no board"),
        ("-013/320/003", "line 1, column 1"),
        ("013/32/003", "line 1"),
        ("Cycle81\nCycle625", "holds 2 boards"),
        ("013/320/003\n013/320/003", "holds 2 boards"),
        ("013/320/003\0", "NUL"),
    ],
)
def test_what_is_not_one_board_is_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        Board(given)


def test_a_board_goes_to_numpy():
    board = Board(CYCLE_81)
    assert board.to_numpy().tolist() == CYCLE_81
    assert numpy.asarray(board, dtype=numpy.int8).dtype == numpy.int8
    assert Board(numpy.transpose(board)).to_list() == [[0, 3, 0], [1, 2, 0], [3, 0, 3]]


def test_a_board_is_a_value():
    board = Board(CYCLE_81)
    assert {board, Board("Cycle81"), pickle.loads(pickle.dumps(board))} == {board}
    assert repr(board) == "Board('013/320/003')"
    assert board.size == 3
    with pytest.raises(dataclasses.FrozenInstanceError):
        board.size = 4


def test_a_check_has_the_programs_answer():
    answer = coinperm.check(CYCLE_81)
    assert (answer.cycles, answer.canonical, answer.orbit) == ((81,), Board("001/110/213"), 144)
    assert answer.perfect and answer
    assert not coinperm.check(CYCLE_81, rule="simultaneous")


def test_many_boards_are_checked_in_order_by_one_process(commands):
    boards = numpy.array(list(itertools.product(range(3), repeat=9))).reshape(-1, 3, 3)
    answers = coinperm.check_all(boards)
    assert [answer.board.to_list() for answer in answers] == boards.tolist()
    assert sum(answer.perfect for answer in answers) == 504
    assert len(commands) == 1


def test_many_texts_take_few_processes(commands):
    matrices = numpy.array(list(itertools.product(range(2), repeat=9))).reshape(-1, 3, 3).tolist() * 2
    answers = coinperm.check_all(str(matrix) for matrix in matrices)
    assert [answer.board.to_list() for answer in answers] == matrices
    assert len(commands) == 2


def test_boards_of_one_cell_stay_apart():
    answers = coinperm.check_all([[[0]], "1", [[2]], [[3]]])
    assert [str(answer.board) for answer in answers] == ["0", "1", "2", "3"]


def test_a_list_is_refused_unless_each_item_is_one_board():
    with pytest.raises(InputError, match="list of boards"):
        coinperm.check_all("013320003")
    with pytest.raises(InputError, match=r"boards\[0\]\[0\] is 0"):
        coinperm.check_all(CYCLE_81)
    with pytest.raises(InputError, match="'Cycle81 Cycle625' holds 2"):
        coinperm.check_all(["EdsGame", "Cycle81 Cycle625", "ErrorGame"])
    with pytest.raises(InputError, match="no board"):
        coinperm.check_all(["Cycle81 Cycle625", "# nothing"])
    assert coinperm.check_all([]) == []


def test_a_skipped_title_is_a_warning_at_the_callers_line():
    Path("-").write_text("My best board\n013/320/003\nCycle625\n")
    with pytest.warns(coinperm.CoinpermWarning, match="skipped the title `My best board`") as caught:
        boards = coinperm.read_boards("-")
    assert boards == [Board(CYCLE_81), Board("Cycle625")]
    assert caught[0].filename == __file__


def test_constructed_boards_are_perfect_and_may_be_too_large_to_draw():
    assert coinperm.check(coinperm.construct(numpy.int64(9))).perfect
    large = coinperm.construct(201)
    assert large.to_numpy().shape == (201, 201)
    assert large._repr_svg_() is None


def test_a_failure_that_is_no_bad_input_is_a_plain_error():
    with pytest.raises(coinperm.Error, match="there is no perfect 4×4 board, since") as caught:
        coinperm.construct(4)
    assert not isinstance(caught.value, InputError)


def test_samples_are_perfect_and_follow_their_seed():
    boards = coinperm.sample(3, symbols=[0, 1, 2], count=20, seed=1)
    assert len(boards) == 20
    assert all(coinperm.check_all(boards))
    assert numpy.array(boards).max() == 2
    assert coinperm.sample(3, symbols="012", count=20, seed=1) == boards
    assert coinperm.sample(3, symbols="012", count=20, seed=2) != boards


def test_a_large_sample_says_how_near_to_uniform_it_is():
    with pytest.warns(coinperm.CoinpermWarning, match="nearly uniform"):
        [board] = coinperm.sample(7, symbols="012")
    assert board.size == 7


def test_a_frames_headings_are_not_taken_for_its_boards():
    frame = pandas.DataFrame({"0": ["013/320/003"]})
    with pytest.raises(InputError, match="give one column"):
        coinperm.check_all(frame)
    assert [check.board.size for check in coinperm.check_all(frame["0"])] == [3]

import pytest

import coinperm

MAZE = "012/203/320"


def test_a_maze_is_solved():
    maze = coinperm.solve(MAZE)
    assert (maze.shortest, maze.solutions, maze.states, maze.moves, maze.dead_ends) == (22, 1, 32, 36, 4)
    assert len(maze.path) == 23
    assert maze.path[0] == maze.path[-1] == ((2, 2), (2, 2))


@pytest.mark.parametrize(
    ("boards", "lengths"), [([MAZE, MAZE], [22, 22]), ([MAZE, "000/000/000", "EdsGame", MAZE], [22, None, 94, 22])]
)
def test_each_of_many_mazes_has_its_answer(boards, lengths):
    assert [maze.shortest for maze in coinperm.solve_all(boards)] == lengths


def test_a_board_of_even_size_is_no_maze():
    with pytest.raises(coinperm.InputError, match="centre"):
        coinperm.solve([[0, 1], [2, 3]])


def test_a_small_hunt_proves_its_maze_longest():
    hunt = coinperm.hunt(3, unique=True, time_limit="1h")
    assert hunt.exhaustive
    assert hunt.maze == coinperm.solve(hunt.maze.board)
    assert hunt.maze.shortest == 22


def test_a_hunt_may_find_nothing():
    assert coinperm.hunt(3, symbols="01", time_limit="1h").maze is None

"""Count, find and draw the boards of the Coin Permutation Game.

    >>> import coinperm
    >>> coinperm.search(3).perfect
    10944

Every answer comes from the program `coinperm`, which is installed with this module. docs/python.md is the manual.
"""

from ._board import Board
from ._checking import Check, check, check_all, read_boards
from ._coordinator import Coordinator
from ._drawing import draw
from ._errors import CoinpermWarning, Error, InputError, Interrupted
from ._estimate import Estimate
from ._histograms import Histograms
from ._mazes import Hunt, Maze, hunt, solve, solve_all
from ._perfect_boards import construct, sample
from ._picture import Picture
from ._report import Counts, Provenance, Report, Verification
from ._searching import estimate, search
from ._stored_runs import merge, read_archive, runs, status
from ._table import Cell, Table
from ._tabulating import table

__all__ = [
    "Board",
    "Cell",
    "Check",
    "CoinpermWarning",
    "Coordinator",
    "Counts",
    "Error",
    "Estimate",
    "Histograms",
    "Hunt",
    "InputError",
    "Interrupted",
    "Maze",
    "Picture",
    "Provenance",
    "Report",
    "Table",
    "Verification",
    "check",
    "check_all",
    "construct",
    "draw",
    "estimate",
    "hunt",
    "merge",
    "read_archive",
    "read_boards",
    "runs",
    "sample",
    "search",
    "solve",
    "solve_all",
    "status",
    "table",
]

# Tracebacks and pickles then name `coinperm.Board`, and not the private file that defines it.
for _name in __all__:
    globals()[_name].__module__ = __name__
del _name

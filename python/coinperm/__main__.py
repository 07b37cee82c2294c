"""`python -m coinperm` is the command line, for where `coinperm` is not on the path."""

import os
import sys

from ._binary import binary

os.execv(binary(), ["coinperm", *sys.argv[1:]])

"""Finds the program that was installed with this module.

The path is never searched, since it may lack the program or have another version of it.
"""

import base64
import functools
import hashlib
import os
from importlib import metadata
from pathlib import Path

from ._errors import Error

# For work on the module in a checkout, where nothing is installed.
OVERRIDE_VARIABLE = "COINPERM_BINARY"


def binary() -> str:
    return os.environ.get(OVERRIDE_VARIABLE) or installed_binary()


@functools.cache
def installed_binary() -> str:
    packages_folder = Path(__file__).parent.parent
    installations = list(metadata.distributions(name="coinperm", path=[str(packages_folder)]))
    if not installations:
        # After `pip install --editable`, the module is not beside its list of files.
        installations = list(metadata.distributions(name="coinperm"))
    for installation in installations:
        for listed in installation.files or []:
            if listed.name != "coinperm" or listed.hash is None:
                continue
            # `pip install --target` moves the program to the second place, and does not correct its list.
            for candidate in [Path(listed.locate()), packages_folder / "bin" / "coinperm"]:
                if has_hash(candidate, listed.hash.mode, listed.hash.value):
                    return str(candidate.resolve())
    raise Error(
        "the program that was installed with this module is missing, or has been replaced by another; "
        f"install the package again, or set {OVERRIDE_VARIABLE} to the path of a coinperm of the same version"
    )


def has_hash(path: Path, algorithm: str, expected: str) -> bool:
    """A wheel lists each hash in URL-safe base 64, with no padding."""
    if not path.is_file():
        return False
    digest = hashlib.new(algorithm, path.read_bytes()).digest()
    return base64.urlsafe_b64encode(digest).decode().rstrip("=") == expected

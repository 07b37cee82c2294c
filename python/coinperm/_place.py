"""Where runs are: in a state folder, in an archive, or with a coordinator.

A state folder has one owner at a time. So unless the user names one, each search and table gets a folder of its own,
whose name follows from the call. Two different searches can then run at once, and the same call finds its folder again.

    coinperm-state/                            the command line's own folder
    coinperm-state/python/5x5-012-perfect/
    coinperm-state/python/4x4-0123-spectrum-1f0c93aa27d1/
    coinperm-state/python/table-7be01c55d0a2/
"""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from . import _arguments as arguments
from ._arguments import PathLike
from ._command import Command
from ._coordinator import Coordinator
from ._errors import Error, InputError

HASH_DIGITS = 12


@dataclass(frozen=True)
class Place:
    flags: Sequence[str]
    # None for a coordinator.
    path: Path | None = None
    environment: Mapping[str, str] = field(default_factory=dict, repr=False)

    def __getstate__(self) -> dict[str, object]:
        """A pickled report may be sent to anyone, so it leaves its token behind."""
        return {**self.__dict__, "environment": {}}

    def command(self, name: str, *words: str, progress: bool = False) -> Command:
        return Command([name, *self.flags, *words], environment=self.environment, shows_progress=progress)


def at_path(path: Path) -> Place:
    return Place([f"--state={path}"], path)


def at_coordinator(coordinator: Coordinator) -> Place:
    if not isinstance(coordinator, Coordinator):
        raise arguments.refusal("coordinator", coordinator, 'a Coordinator, such as Coordinator("lab-1:7625")')
    folder = arguments.optional_path("state", coordinator.state) or usual_folder()
    options: arguments.Options = {
        "coordinator": coordinator.address or address_by_default(coordinator, folder),
        "token-file": arguments.optional_path("token_file", coordinator.token_file),
        "pin": coordinator.pin,
        "ca-cert": arguments.optional_path("ca_cert", coordinator.ca_cert),
        "plaintext": bool(coordinator.plaintext),
        "state": folder,
    }
    environment = {} if coordinator.token is None else {"COINPERM_TOKEN": coordinator.token.strip()}
    return Place(arguments.flags(options), None, environment)


def address_by_default(coordinator: Coordinator, folder: Path) -> str:
    """The program must be given an address, or commands such as `status` would read the folder instead."""
    if coordinator.state is None and (address := os.environ.get("COINPERM_COORDINATOR")):
        return address
    join_file = folder / "join"
    lines = join_file.read_text(errors="replace").splitlines() if join_file.is_file() else []
    for line in lines:
        name, _, value = line.partition("=")
        if name == "COINPERM_COORDINATOR":
            return value
    raise Error(f"no coordinator has started on {folder}; start `coinperm coordinator` there, or give an address")


def named_by_user(state: PathLike | None, coordinator: Coordinator | None) -> Place | None:
    if state is not None and coordinator is not None:
        raise InputError("give only one of state and coordinator")
    if coordinator is not None:
        return at_coordinator(coordinator)
    if state is not None:
        return at_path(arguments.path("state", state))
    return None


def usual_folder() -> Path:
    return Path(os.environ.get("COINPERM_STATE") or "coinperm-state").absolute()


def own_folder(title: str, details: Mapping[str, object]) -> Place:
    """The folder of one search or table. Stored work is found by its name, so the name must never change."""
    name = title
    if details:
        digest = hashlib.sha256(json.dumps(details, sort_keys=True).encode()).hexdigest()
        name += f"-{digest[:HASH_DIGITS]}"
    return at_path(usual_folder() / "python" / name)


def usual_places() -> list[Place]:
    """The command line's folder, and those of all earlier calls."""
    folders = [usual_folder(), *sorted(usual_folder().glob("python/*"))]
    return [at_path(folder) for folder in folders if (folder / "ledger.sqlite").exists()]

"""How to reach a coordinator."""

from dataclasses import KW_ONLY, dataclass, field

from . import _arguments as arguments
from ._arguments import PathLike
from ._errors import InputError


@dataclass(frozen=True)
class Coordinator:
    """A running `coinperm coordinator`, to give as `coordinator=`.

    What is left out comes from COINPERM_COORDINATOR, COINPERM_TOKEN and COINPERM_PIN, or else from the coordinator's
    own folder, `state`. So `Coordinator()` finds one that was started in the working directory.

    address: Like "lab-1:7625".
    pin: The fingerprint of its certificate, which it logs.
    plaintext: Whether the token may leave this machine unencrypted.
    """

    address: str | None = None
    _: KW_ONLY
    token: str | None = field(default=None, repr=False)
    token_file: PathLike | None = None
    pin: str | None = None
    ca_cert: PathLike | None = None
    plaintext: bool = False
    state: PathLike | None = None

    def __post_init__(self) -> None:
        # A token is never quoted in an error.
        if self.token is not None and not (isinstance(self.token, str) and self.token.strip().isprintable()):
            raise InputError("token must be a string of one line")
        if self.token is not None and self.token_file is not None:
            raise InputError("give only one of token and token_file")
        arguments.optional_text("address", self.address)
        arguments.optional_text("pin", self.pin)
        arguments.switch("plaintext", self.plaintext)
        for name in ("token_file", "ca_cert", "state"):
            object.__setattr__(self, name, arguments.optional_path(name, getattr(self, name)))

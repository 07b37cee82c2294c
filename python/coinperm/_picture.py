"""A picture that the program drew."""

import base64
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from . import _arguments as arguments
from ._arguments import PathLike
from ._command import Command


@dataclass(frozen=True, kw_only=True)
class Picture:
    """The bytes of a picture's file. Jupyter shows SVG, PNG and GIF.

    format: The extension of its file, such as "svg".
    """

    format: str
    data: bytes = field(repr=False)

    def _repr_svg_(self) -> str | None:
        return self.data.decode() if self.format == "svg" else None

    def _repr_png_(self) -> bytes | None:
        return self.data if self.format == "png" else None

    def _repr_html_(self) -> str | None:
        if self.format != "gif":
            return None
        return f'<img alt="The game" src="data:image/gif;base64,{base64.b64encode(self.data).decode()}">'


def render(
    command: Sequence[str],
    path: PathLike | None,
    *,
    flag: str = "output",
    usual_format: str = "svg",
    input: str = "",
    environment: Mapping[str, str] | None = None,
) -> Picture:
    """Runs a command that writes a picture to the file named by `flag`. With no `path`, that file is temporary."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, f"picture.{usual_format}") if path is None else arguments.path("path", path)
        # The flag goes before any `--`.
        name, *rest = command
        Command([name, f"--{flag}={file}", *rest], input=input, environment=environment or {}).text()
        return Picture(format=file.suffix.removeprefix(".").lower(), data=file.read_bytes())


def figure_flags(caption: bool, width: str | None, panel: str | None = None) -> list[str]:
    options = {
        "no-caption": not arguments.switch("caption", caption),
        "width": arguments.optional_text("width", width),
        "panel": arguments.optional_text("panel", panel),
    }
    return arguments.flags(options)

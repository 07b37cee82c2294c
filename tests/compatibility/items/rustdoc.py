"""Reads the JSON that rustdoc writes for a crate."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = Any

# The format is unstable. For another version, mend what fails here until the output compiles against each release.
FORMAT_VERSION = 57


def kind_of(value: Json) -> tuple[str, Json]:
    """Splits one of rustdoc's enums: `{"slice": T}` gives `("slice", T)`, and `"plain"` gives `("plain", None)`."""
    if isinstance(value, str):
        return value, None
    [(kind, content)] = value.items()
    return kind, content


class Crate:
    """One crate's items, by rustdoc's ids."""

    def __init__(self, file: Path) -> None:
        self._json = json.loads(file.read_text())
        version = self._json["format_version"]
        if version != FORMAT_VERSION:
            raise SystemExit(f"{file} has rustdoc's format {version}, but {__file__} reads {FORMAT_VERSION}")

    def item(self, item_id: int) -> Json:
        return self._json["index"][str(item_id)]

    def defining_path(self, item_id: int) -> tuple[str, ...]:
        """Where an item of any crate is defined, which may be in a private module."""
        return tuple(self._json["paths"][str(item_id)]["path"])

    def public_items(self) -> Iterator[tuple[str, Json]]:
        """Each item that is not a module, once for each path by which another crate can name it."""
        root = self.item(self._json["root"])
        return self._items_at(root["name"], root)

    def _items_at(self, path: str, item: Json) -> Iterator[tuple[str, Json]]:
        kind, content = kind_of(item["inner"])
        if kind == "module":
            for child_id in content["items"]:
                child = self.item(child_id)
                name = child["name"] or child["inner"]["use"]["name"]
                yield from self._items_at(f"{path}::{name}", child)
        elif kind == "use" and content["is_glob"]:
            raise NotImplementedError(f"{path} is re-exported by a glob")
        elif kind == "use" and str(content["id"]) in self._json["index"]:
            yield from self._items_at(path, self.item(content["id"]))
        else:
            yield path, item

    def impls(self) -> Iterator[Json]:
        """The crate's own `impl` blocks, and the auto traits that its types have."""
        for item_id in sorted(self._json["index"], key=int):
            item = self.item(item_id)
            kind, content = kind_of(item["inner"])
            if kind != "impl" or item["crate_id"] != 0:
                continue
            if content["blanket_impl"] is None and not content["is_negative"]:
                yield content

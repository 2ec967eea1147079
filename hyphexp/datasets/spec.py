"""Which list to load, and how. These fields are the `dataset.*` keys, so keep the imports light."""

from dataclasses import dataclass


@dataclass
class DatasetSpec:
    name: str = "file"  # a catalogue name, `file` or `bootstrap`
    path: str | None = None
    format: str | None = None  # by default, the file's extension picks it
    encoding: str | None = None
    language: str | None = None  # a tag such as `cs`
    left_min: int | None = None  # by default the translate file's, else the protocol's
    right_min: int | None = None
    translate: str | None = None  # a patgen translate file
    licence: str | None = None  # for exports; the catalogue's lists have their own
    credit: str | None = None

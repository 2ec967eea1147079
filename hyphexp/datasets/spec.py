"""Which list to load, and how. These fields are the `dataset.*` keys, so keep the imports light."""

from dataclasses import dataclass, field
from pathlib import Path

from hyphexp.patterns.sources import pattern_path
from hyphexp.words.options import ReadOptions


@dataclass
class ListSpec(ReadOptions):
    """One list: a dataset by itself, or a part of `dataset=joined`."""

    name: str = "file"  # a catalogue name, `file`, `bootstrap`, `cssk_bootstrap` or `joined`
    path: str | None = None
    weight: int = 1  # multiplies the weight of every word
    checksum: str | None = None  # the git blob id to expect in place of the catalogue's
    words: str | None = None  # bootstrap: a plain list to label; by default, wordfreq's words
    languages: list[str] = field(default_factory=list)  # bootstrap: several, for `language`
    patterns: str | None = None  # bootstrap: what labels the words; by default, pyphen's
    top: int | None = None  # bootstrap: only this many of each language's commonest words


@dataclass
class DatasetSpec(ListSpec):
    lists: list[ListSpec] = field(default_factory=list)  # joined: the parts
    left_min: int | None = None  # by default the translate file's, else the protocol's
    right_min: int | None = None
    translate: str | None = None  # a patgen translate file
    corrections: str | None = None  # a list whose words replace or join the others
    correction_weight: int | None = None  # by default 5 if patterns made the labels, else 1
    licence: str | None = None  # for exports; the catalogue's lists have their own
    credit: str | None = None


def input_files(spec: DatasetSpec) -> list[Path]:
    """The user's files that loading this dataset reads."""
    parts = (spec, *spec.lists)
    names = [spec.translate, spec.corrections]
    names += [name for part in parts for name in (part.path, part.words)]
    paths = [Path(name).expanduser() for name in names if name]
    return paths + [
        path for part in parts if part.patterns and (path := pattern_path(part.patterns))
    ]

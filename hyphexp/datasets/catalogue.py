"""The public word lists that have a `dataset=` name."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Entry:
    """A row of catalogue.csv. What a list lacks is the empty string."""

    name: str
    benchmark_name: str
    language: str
    licence: str
    credit: str
    url: str
    git_blob_sha1: str
    characters: str

    @property
    def place(self) -> str:
        """Where the file is looked for under `data_dir`: as in the benchmark's own repository."""
        return self.url.partition("/data/")[2] or self.own_place

    @property
    def own_place(self) -> str:
        """A place that no other list shares, as two versions of one list share `place`."""
        return f"{self.name}/{self.url.rpartition('/')[2]}"

    @property
    def format(self) -> str | None:
        """The format, where the file's extension does not tell it."""
        if not self.url:
            return "wiktextract"
        return "moby" if self.name == "en_moby" else None


@cache
def catalogue() -> dict[str, Entry]:
    text = Path(__file__).with_suffix(".csv").read_text("utf-8")
    return {row["name"]: Entry(**row) for row in csv.DictReader(text.splitlines())}

"""The public word lists that have a `dataset=` name."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Entry:
    name: str
    benchmark_name: str
    language: str
    licence: str
    credit: str
    url: str
    git_blob_sha1: str
    characters: str


@cache
def catalogue() -> dict[str, Entry]:
    text = Path(__file__).with_suffix(".csv").read_text("utf-8")
    return {row["name"]: Entry(**row) for row in csv.DictReader(text.splitlines())}

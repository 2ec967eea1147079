"""From a dataset's name or file to its words."""

from dataclasses import dataclass
from pathlib import Path

from hyphexp.datasets.spec import DatasetSpec
from hyphexp.words.readers import RejectedLine, read_words
from hyphexp.words.wordlist import WordList


@dataclass(frozen=True)
class Dataset:
    name: str  # a catalogue name, a bootstrap preset or a file's stem
    words: WordList
    source: str  # a URL, a path, or the recipe in words
    language: str | None = None
    licence: str | None = None
    credit: str | None = None
    benchmark_name: str | None = None  # its row in the published tables
    pattern_labelled: bool = False  # patterns made its breaks, so scores only measure imitation
    left_min: int | None = None  # margins that the user or a translate file asked for
    right_min: int | None = None
    rejected: tuple[RejectedLine, ...] = ()


def load_dataset(spec: DatasetSpec, data_dir: Path | None = None) -> Dataset:
    from hyphexp.datasets.catalogue import catalogue

    entry = catalogue().get(spec.name)
    if entry:
        import os

        path = Path(data_dir or os.environ["HYPHEXP_DATA_DIR"], entry.url.rpartition("/data/")[2])
        return Dataset(
            spec.name,
            read_words(path).words,
            entry.url,
            entry.language,
            entry.licence,
            entry.credit,
            entry.benchmark_name,
            left_min=spec.left_min,
            right_min=spec.right_min,
        )
    path = Path(spec.path or "")
    return Dataset(
        path.stem,
        read_words(path).words,
        str(path),
        spec.language,
        left_min=spec.left_min,
        right_min=spec.right_min,
    )


def load_list(name_or_path: str, data_dir: Path | None = None) -> Dataset:
    """A command's LIST argument: a file or a catalogue name."""
    if Path(name_or_path).exists():
        return load_dataset(DatasetSpec(path=name_or_path), data_dir)
    return load_dataset(DatasetSpec(name=name_or_path), data_dir)

"""Train and score every fold of a split."""

from dataclasses import asdict, dataclass, replace
from statistics import fmean
from typing import Any

from hyphexp.engines.base import Engine, Fold, Settings, Split, Training
from hyphexp.patterns.scoring import Counts


@dataclass(frozen=True)
class Summary:
    """Counts pooled over the folds, and sizes as means over them."""

    counts: Counts
    trie_nodes: float
    patterns: float
    bytes: float

    def metrics(self, beta: float) -> dict[str, Any]:
        """Every figure, under the name that it has in files and in MLflow."""
        sizes = {"trie_nodes": self.trie_nodes, "patterns": self.patterns, "bytes": self.bytes}
        return count_metrics(self.counts, beta) | sizes


def count_metrics(counts: Counts, beta: float) -> dict[str, Any]:
    rates = {
        "f_score": counts.f_score(beta),
        "precision": counts.precision,
        "recall": counts.recall,
    }
    return rates | asdict(counts)


@dataclass(frozen=True)
class Evaluation:
    folds: tuple[Training, ...]
    whole: Training | None = None  # trained on every word: the patterns to ship

    @property
    def summary(self) -> Summary:
        return Summary(
            sum((fold.test for fold in self.folds), Counts()),
            fmean(fold.trie_nodes for fold in self.folds),
            fmean(len(fold.patterns) for fold in self.folds),
            fmean(fold.patterns.byte_size for fold in self.folds),
        )

    def with_shipped_size(self, counts: Counts) -> Summary:
        """What a ceiling applies to: these counts, and the size of the patterns to ship."""
        assert self.whole is not None
        return replace(Evaluation((self.whole,)).summary, counts=counts)


def evaluate(
    engine: Engine[Settings], settings: Settings, split: Split, with_whole: bool = False
) -> Evaluation:
    """`with_whole` adds a training on every word, which an engine may share with the folds."""
    if not with_whole:
        return Evaluation(tuple(engine.train(settings, split)))
    everything = Fold(frozenset(range(int(split.groups.max()) + 1)))
    *folds, whole = engine.train(settings, Split(split.groups, (*split.folds, everything)))
    return Evaluation(tuple(folds), whole)

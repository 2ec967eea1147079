"""Where patterns come from, as an exported header tells it."""

import json
from dataclasses import dataclass
from pathlib import Path

from hyphexp.errors import UserError
from hyphexp.files import read_text
from hyphexp.words.wordlist import Margins


@dataclass(frozen=True)
class Provenance:
    language: str | None = None
    licence: str | None = None
    credit: str | None = None
    history: tuple[str, ...] = ()  # sentences: the list, the profile, the score


def describe_training(name: str, source: str, content_hash: str) -> tuple[str, ...]:
    return f"Trained on {name} ({source}).", f"List hash: {content_hash}"


def read_result(path: Path) -> tuple[Provenance, Margins]:
    """What a run's `result.json` says of its patterns."""
    try:
        run = json.loads(read_text(path))
        levels = "".join(f" [{level}]" for level in run["levels"])
        measured = "on words that the search saw, so not held out" if run["leaks"] else "held out"
        history = [
            *describe_training(run["dataset"], run["dataset_source"], run["dataset_hash"]),
            f"Engine {run['engine']}"
            + (f", profile {run['profile']}:{levels}." if levels else "."),
            f"Score ({measured}; protocol {run['protocol']}): F {run['f_score']:.5f} at beta "
            f"{run['beta']:.4g}, precision {run['precision']:.5f}, recall {run['recall']:.5f}.",
            f"Run: {run['run_id']}",
        ]
        if run["pattern_labelled"]:
            history.append("Other patterns broke the list's words: the score measures imitation.")
        provenance = Provenance(run["language"], run["licence"], run["credit"], tuple(history))
        return provenance, Margins(run["left_min"], run["right_min"])
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(
            f"{path} is not the result of a finished run ({type(error).__name__}: {error}). "
            "Repeat the run, or copy patterns.pat to another folder to use it alone."
        ) from error

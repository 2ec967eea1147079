"""The papers' figures, one CSV file per table, keyed by the benchmark's name for a list.

- `statistics-2025`, `baselines-2025`: Metelka and Sojka, Hyph-bench (RASLAN 2025), Tables 1, 2, 5.
- `gpopt4`: Gaussian Process Optimization of Hyphenation (the draft), Table 4.
- `tuned-2026`: Sojka and Sojka (EMNLP 2026), the tuned profiles and their test scores.
"""

import csv
from functools import cache
from pathlib import Path


@cache
def published_rows(table: str) -> tuple[dict[str, str], ...]:
    text = Path(__file__).with_name(f"{table}.csv").read_text("utf-8")
    return tuple(csv.DictReader(text.splitlines()))

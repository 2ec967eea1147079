"""Pattern files in."""

from dataclasses import dataclass
from pathlib import Path

from hyphexp.files import read_text
from hyphexp.patterns.patternset import PatternSet


@dataclass(frozen=True)
class PatternFile:
    patterns: PatternSet


def read_patterns(source: str | Path) -> PatternFile:
    """Read a pattern file, or `pyphen:LANG`."""
    if str(source).startswith("pyphen:"):
        import pyphen

        path = pyphen.LANGUAGES[pyphen.language_fallback(str(source).removeprefix("pyphen:"))]
        encoding = path.read_bytes().split(b"\n")[0].decode().strip()
        lines = read_text(Path(str(path)), encoding).splitlines()[1:]
        return PatternFile(
            PatternSet.parse(
                x.strip() for x in lines if x.strip() and not x[0].isupper() and x[0] not in "%#"
            )
        )
    return PatternFile(PatternSet.parse(read_text(Path(source)).split()))

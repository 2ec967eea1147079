"""CSV and TSV. There is no standard, so the columns are told by their headings and content."""

import csv
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise, permutations, takewhile

from hyphexp.errors import UserError
from hyphexp.words.readers.entries import HEADING, Entries, Source
from hyphexp.words.readers.marks import USUAL_MARKS, unify_marks
from hyphexp.words.wordlist import MAX_WEIGHT

_DELIMITERS = "\t;,|"
_SAMPLE_ROWS = 2_000
_FEW_ROWS = 6
_MOST_TITLE_ROWS = 20
_FORM_HEADING = re.compile(r"(?i)hyph|syllabif|break|divi[sd]")
_WEIGHT_HEADING = re.compile(r"(?i)weight|count\b|freq|occurr")
_INDEX_HEADING = re.compile(
    r"(?i)(\w+[ _])?(id|index|rank|row|line|no\.?|nr\.?|number)|#|unnamed.*|"
)
_NUMBER = re.compile(r"[-+]?\d[\d.,'\s]*([eE][-+]?\d+)?%?")
_GROUPED = re.compile(r"\d{1,3}(['\s]\d{3})+")
# Three decimals are left out: 1,234 and 1.000 mean one thing here and another abroad.
_DECIMAL = re.compile(r"\+?\d+([.,](?!\d{3}$)\d+)?([eE]\+?\d\d?)?")


@dataclass(slots=True)
class _Row:
    line: int
    cells: list[str]  # without the empty ones at the end

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def parse_table(source: Source) -> Entries:
    lines = source.lines()
    entries = Entries(file_lines=lines)
    rows = _rows(lines, source)
    if not rows or (len(rows) == 1 and any(map(HEADING.fullmatch, rows[0].cells))):
        return entries
    table = _Table(rows, source)
    column = table.form_column()
    weight_column = table.weight_column(column)
    for row in table.title:
        entries.reject(row.line, "", "is a heading")
    for row in table.body:
        word, weight = row[column], "" if weight_column is None else row[weight_column]
        if row.cells == table.header.cells:
            continue
        if row is rows[-1] and row[0].lower().rstrip(":") in ("total", "sum"):
            entries.reject(row.line, word, "is a row of totals")
        elif len(row.cells) > table.width:
            entries.reject(row.line, word, "has more cells than the other rows")
        elif not word or "\n" in word:
            entries.reject(row.line, word, f"has no word in column {column + 1}")
        elif (value := _weight(weight or "1")) is not None:
            entries.add(word, row.line, value)
        elif _NUMBER.fullmatch(weight):
            raise source.error(
                row.line,
                f"the weight {weight!r} is not plainly a whole number. Write weights as digits "
                "only, or set dataset.weight_column=none (--weight-column).",
            )
        else:
            entries.reject(row.line, word, "has a weight that is no number")
    unify_marks(entries, source)
    return entries


@lru_cache(maxsize=4096)
def _weight(cell: str) -> int | None:
    """A whole number, however a spreadsheet shows it."""
    if _GROUPED.fullmatch(cell):
        cell = re.sub(r"\D", "", cell)
    if not _DECIMAL.fullmatch(cell):
        return None
    value = min(float(cell.replace(",", ".")), MAX_WEIGHT + 1.0)
    return int(value) if value.is_integer() else None


def _rows(lines: list[str], source: Source) -> list[_Row]:
    # Excel announces its delimiter with `sep=`. A lone `#` may head a column of row numbers.
    is_comment = re.compile(r"\s*(#(?![,;\t])|%|//|sep=.\s*$)").match
    lines = ["" if is_comment(line) else line for line in lines]
    sample = [re.sub('"[^"]*"', "x", line) for line in islice(filter(None, lines), _SAMPLE_ROWS)]
    counts = {mark: sum(mark in line for line in sample) for mark in _DELIMITERS}
    # A bar in only some of the lines marks breaks.
    counts["|"] *= len({line.count("|") for line in sample[1:]}) == 1
    delimiter = max(counts, key=counts.__getitem__)
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            if reader.line_num > line and '"' not in lines[reader.line_num - 1]:
                raise source.error(line, "a quotation mark is never closed.")
            cells = [cell.strip() for cell in cells]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(_Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise source.error(line, f"{error}. Is a quotation mark never closed?") from error
    return rows


class _Table:
    """The rows, parted into a title, a header and a body."""

    def __init__(self, rows: list[_Row], source: Source) -> None:
        self._source = source
        marks = re.escape(source.options.marks or USUAL_MARKS)
        self._mark = re.compile(f"[{marks}]")
        letters = rf"[^\s0-9_:/@,;{marks}]+"
        self._is_marked = re.compile(f"{letters}([{marks}]+{letters})+").fullmatch
        self._is_word = re.compile(f"{letters}([{marks}]+{letters})*").fullmatch
        widths = Counter(len(row.cells) for row in reversed(rows))
        self.width = widths.most_common(1)[0][0]
        self.title: list[_Row] = []
        self.header, self.body = _Row(0, []), rows
        for at, row in enumerate(rows[:_MOST_TITLE_ROWS]):
            if self._is_header(row, rows[at + 1 : at + 1 + _FEW_ROWS]):
                self.title, self.header, self.body = rows[:at], row, rows[at + 1 :]
                break
            if len(row.cells) >= self.width and any(map(self._is_marked, row.cells)):
                break
        if not self.header.cells:
            self.title = list(takewhile(self._is_title, rows[:_MOST_TITLE_ROWS][:-1]))
            self.body = rows[len(self.title) :]
        # A last column may be filled in only some of the rows.
        common = [width for width, count in widths.items() if count > max(1, len(rows) // 20)]
        self.width = max(self.width, len(self.header.cells), *common)
        self._sample = self.body[:: len(self.body) // _SAMPLE_ROWS + 1]

    def form_column(self) -> int:
        if self._source.options.column:
            return self._named(self._source.options.column, "column")
        marked = self._counts(self._is_marked)
        found = [at for at in marked if marked[at]] or [
            at for at, count in self._counts(self._is_word).items() if 2 * count > len(self._sample)
        ]
        # Each clue narrows the choice, unless it would leave nothing.
        for clue in (
            lambda at: _FORM_HEADING.search(self.header[at]),
            lambda at: any(self._spells(self._sample, at, other) for other in marked),
            lambda at: 2 * len({row[at] for row in self._sample}) > len(self._sample),
        ):
            found = list(filter(clue, found)) or found
        most = max((marked[at] for at in found), default=0)
        found = [at for at in found if 5 * marked[at] >= most]
        if len(found) != 1:
            raise UserError(
                f"{self._source.path}: cannot tell which column holds the hyphenated words. "
                f"Name it with dataset.column (--column): {self._choices()}."
            )
        return found[0]

    def weight_column(self, form_column: int) -> int | None:
        if wanted := self._source.options.weight_column:
            return None if wanted.lower() == "none" else self._named(wanted, "weight_column")
        others = [at for at in range(self.width) if at != form_column]
        named = [at for at in others if _WEIGHT_HEADING.search(self.header[at])]
        named = [at for at in named if "weight" in self.header[at].lower()] or named
        if len(named) == 1:
            return named[0]
        numbers, filled = self._counts(_NUMBER.fullmatch), self._counts(bool)
        found = [at for at in others if 2 * numbers[at] > filled[at] and not self._is_index(at)]
        if not found:
            return None
        if len(found) == 1 and not self.header.cells and not self._rises(found[0]):
            return found[0]
        raise UserError(
            f"{self._source.path}: column {found[0] + 1} holds numbers. Are they weights? Set "
            f"dataset.weight_column (--weight-column) to none, or to one of {self._choices()}."
        )

    def _is_header(self, row: _Row, below: list[_Row]) -> bool:
        """A row that names columns, or that differs in kind from the rows below it."""
        options = self._source.options
        named = {name.casefold() for name in (options.column, options.weight_column) if name}
        if any(cell.casefold() in named and not cell.isdigit() for cell in row.cells):
            return True
        columns = range(self.width)
        if not below or len(row.cells) < self.width:
            return False
        numeric = [at for at in columns if all(_NUMBER.fullmatch(other[at]) for other in below)]
        pairs = [pair for pair in permutations(columns[:20], 2) if self._spells(below, *pair)]
        if any(_NUMBER.fullmatch(row[at]) for at in numeric):
            return False
        if any(self._bare(row[at]) == self._bare(row[other]) for at, other in pairs):
            return False
        if any(row[at] for at in numeric) or any(map(HEADING.fullmatch, row.cells)):
            return True
        return any(row[at] and not self._is_marked(row[at]) for at, _ in pairs)

    def _is_title(self, row: _Row) -> bool:
        return len(row.cells) < self.width and not any(map(self._is_marked, row.cells))

    def _bare(self, cell: str) -> str:
        return self._mark.sub("", cell).casefold()

    def _spells(self, rows: list[_Row], marked: int, plain: int) -> bool:
        """Whether one column is mostly the other with more marks."""
        pairs = [(row[marked], row[plain]) for row in rows if row[marked]]
        same = [(form, word) for form, word in pairs if self._bare(form) == self._bare(word)]
        return 2 * len(same) > len(pairs) and any(len(form) > len(word) for form, word in same)

    def _counts(self, test: Callable[[str], object]) -> dict[int, int]:
        """For each column, how many cells of the sample pass the test."""
        return {at: sum(bool(test(row[at])) for row in self._sample) for at in range(self.width)}

    def _is_index(self, column: int) -> bool:
        if self.header.cells:
            return bool(_INDEX_HEADING.fullmatch(self.header[column]))
        cells = [row[column] for row in self.body[:_SAMPLE_ROWS]]
        return len(cells) >= _FEW_ROWS and any(
            cells == list(map(str, range(first, first + len(cells)))) for first in (0, 1)
        )

    def _rises(self, column: int) -> bool:
        """Numbers that only ever grow are more likely ids than weights."""
        cells = [(len(row[column]), row[column]) for row in self._sample]
        return len(cells) >= _FEW_ROWS and all(one < other for one, other in pairwise(cells))

    def _named(self, wanted: str, option: str) -> int:
        for names in (self.header.cells, [str(at + 1) for at in range(self.width)]):
            if wanted.casefold() in (folded := [name.casefold() for name in names]):
                return folded.index(wanted.casefold())
        raise UserError(
            f"{self._source.path} has no column {wanted!r}. For dataset.{option}, choose from "
            f"{self._choices()}."
        )

    def _choices(self) -> str:
        example = self.header if self.header.cells else self.body[0]
        return ", ".join(f"{at + 1} ({example[at][:30]!r})" for at in range(min(self.width, 20)))

"""Round trips through every format, and fuzzing."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hyphexp.errors import UserError
from hyphexp.words.editing import correct, join, split_long
from hyphexp.words.options import FORMATS, ReadOptions
from hyphexp.words.readers import read_words
from hyphexp.words.wordlist import WordList

syllables = st.text("abcéöñç", min_size=1, max_size=3)
marked_words = st.lists(syllables, min_size=1, max_size=4).map("-".join)
lists = st.lists(st.tuples(marked_words, st.integers(1, 9)), max_size=12).map(
    lambda rows: [*rows, ("ab-cé", 2)]
)


def bare(word):
    return word.replace("-", "")


LINES = {
    "plain": lambda word, weight: word,
    "weighted": lambda word, weight: f"{weight}{word}",
    "patgen": lambda word, weight: f"{weight}{word.replace('-', '*', 1)}",
    "moby": lambda word, weight: word.replace("-", "•"),
    "tex": lambda word, weight: f"\\hyphenation{{{word}}} % {weight}",
    "csv": lambda word, weight: f"{bare(word)};{word};{weight}",
    "tsv": lambda word, weight: f"{weight}\t{word}",
    "trennmuster": lambda word, weight: f"{bare(word)};{word.replace('-', '<=', 1)}",
    "wiktextract": lambda word, weight: json.dumps(
        {"word": bare(word), "hyphenations": [{"parts": word.split("-")}]}
    ),
}
HEADERS = {"csv": "word;hyphenated;weight\n", "tsv": "weight\tword\n"}


def written(format_name, rows):
    text = HEADERS.get(format_name, "") + "".join(LINES[format_name](*row) + "\n" for row in rows)
    return text.encode("mac_roman" if format_name == "moby" else "utf-8")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("lists") / "list"


@pytest.mark.parametrize("format_name", FORMATS)
@settings(max_examples=30)
@given(lists)
def test_round_trip(path, format_name, rows):
    path.write_bytes(written(format_name, rows))
    reading = read_words(path, ReadOptions(format=format_name))
    assert not reading.rejected
    assert reading.words.marked() == [word for word, _ in rows]
    if format_name in ("weighted", "patgen", "csv", "tsv"):
        assert reading.words.weights.tolist() == [weight for _, weight in rows]


SPLINTERS = [*'\0\n\r\t -=*.,;|"{}[]/\\#%019İΣ\u0301\u00ad\ufeff•', "null", "\\u0000", "\\ud800"]
splinters = st.sampled_from(SPLINTERS).map(str.encode) | st.binary(max_size=2)
edits = st.lists(st.tuples(st.integers(0, 999), st.integers(0, 6), splinters), max_size=6)


@pytest.mark.parametrize("format_name", FORMATS)
@settings(max_examples=100)
@given(edits)
def test_a_damaged_file_gives_clean_words_or_a_message(path, format_name, edits):
    data = written(format_name, [("ab-cé", 2), ("öñ", 1), ("ba-ba-ç", 3)])
    for position, length, splinter in edits:
        start = position % (len(data) + 1)
        data = data[:start] + splinter + data[start + length :]
    path.write_bytes(data)
    try:
        words = read_words(path, ReadOptions(format=format_name)).words
    except UserError as error:
        assert str(path) in str(error)
    else:
        assert words.lengths.min() > 0
        assert len(words.lengths) == len(words.weights) == len(words.lines)
        assert not set(words.alphabet.letters) & set("0123456789.- \t\n")


def packed(rows):
    return WordList.from_marked([word for word, _ in rows], "-", [weight for _, weight in rows])


def unpacked(words):
    return list(zip(words.marked(), words.weights.tolist(), strict=True))


@settings(max_examples=30)
@given(lists, lists)
def test_joining_and_correcting(rows, others):
    assert unpacked(join([packed(rows), packed(others)])) == rows + others
    latest = {bare(word): word for word, _ in others}
    corrected = correct(packed(rows), packed(others)).marked()
    untouched = [word for word, _ in rows if bare(word) not in latest]
    assert sorted(corrected) == sorted([*untouched, *latest.values()])


@settings(max_examples=30)
@given(lists, st.integers(1, 6))
def test_splitting_loses_only_the_breaks_that_it_cuts_at(rows, most):
    pieces = split_long(packed(rows), most).marked()
    assert "-".join(pieces) == "-".join(word for word, _ in rows)
    assert all(len(bare(piece)) <= most or "-" not in piece for piece in pieces)

import argparse
import re
from dataclasses import replace

import pytest

from hyphexp.api import train
from hyphexp.cli import shrink as command
from hyphexp.errors import UserError
from hyphexp.existing import imitation
from hyphexp.existing.shrinking import shrink, shrink_curve, trie_size
from hyphexp.patterns.patternfile import PatternFile
from hyphexp.patterns.patternset import PatternSet
from hyphexp.patterns.provenance import Provenance, Score
from hyphexp.patterns.reading import read_patterns
from hyphexp.testing import made_up_lines
from hyphexp.text.hyphenator import Hyphenator
from hyphexp.words.vocabulary import read_vocabulary
from hyphexp.words.wordlist import Margins, WordList

LINES = made_up_lines(1200)
WORDS = [line.replace("-", "") for line in LINES]
COUNTS = [100_000 // rank for rank in range(1, len(WORDS) + 1)]


@pytest.fixture(autouse=True)
def _as_for_a_large_vocabulary(monkeypatch):
    """Where the words drawn from the patterns count for little, a few of them will do."""
    monkeypatch.setattr(imitation, "_AMPLE_WORDS", 1)
    monkeypatch.setattr(imitation, "_PATTERN_WORDS", 500)


@pytest.fixture(scope="module")
def old():
    """Every third word lacks its first break, so that many patterns are needed."""
    lines = [line.replace("-", "", number % 3 == 0) for number, line in enumerate(LINES)]
    patterns = train(WordList.from_marked(lines), "wortliste8").patterns
    margins = Margins(1, 3)
    score = Score("Score (held out): F 0.99999", "", margins)
    provenance = Provenance("xx", "MIT", "The authors", score=score)
    return PatternFile(patterns, {"kamatalo": (3,)}, margins, provenance)


@pytest.fixture(scope="module")
def vocabulary(tmp_path_factory):
    path = tmp_path_factory.mktemp("shrink") / "counts.tsv"
    path.write_text("".join(f"{w}\t{n}\n" for w, n in zip(WORDS, COUNTS, strict=True)), "utf-8")
    return path


def test_the_figures_are_those_of_the_written_file(old, vocabulary, tmp_path):
    shrunk = shrink(old, 0.5, vocabulary=vocabulary, output=tmp_path / "small.pat")
    marked = [
        Hyphenator(file).hyphenate_words(WORDS)
        for file in (old, read_patterns(tmp_path / "small.pat"))
    ]
    gaps = [
        [{found.start() - n for n, found in enumerate(re.finditer("-", word))} for word in words]
        for words in marked
    ]
    rows = list(zip(*gaps, COUNTS, strict=True))
    total = sum(len(before) * count for before, _, count in rows)
    kept = sum(len(before & after) * count for before, after, count in rows) / total
    added = sum(len(after - before) * count for before, after, count in rows) / total
    text, seen, unseen = vars(shrunk.fidelity).values()
    assert (text.kept, text.added) == pytest.approx((kept, added))
    assert kept > 0.9 and added < 0.01
    # Common words come first, and a fit does better on the words that it saw.
    assert text.kept > seen.kept > unseen.kept and seen.added < unseen.added / 4
    assert (seen.words, unseen.words) == (1140, 60)
    assert 0.47 < shrunk.size.trie_nodes / trie_size(old).trie_nodes <= 0.5


@pytest.mark.parametrize("name", ["a.pat", "a.tex", "a.dic", "a.hyphen.js"])
def test_the_byte_ceiling_holds_for_the_written_file(old, vocabulary, tmp_path, name):
    shrink(old, max_bytes=2500, vocabulary=vocabulary, output=tmp_path / name)
    assert 2100 < (tmp_path / name).stat().st_size <= 2500


@pytest.mark.parametrize("name", ["a.pat", "a.dic"])
def test_all_but_the_score_carries_over_within_the_nodes(old, vocabulary, tmp_path, name):
    shrunk = shrink(old, max_nodes=900, vocabulary=vocabulary, output=tmp_path / name)
    new = read_patterns(tmp_path / name)
    assert trie_size(new).trie_nodes <= shrunk.size.trie_nodes <= 900
    assert Hyphenator(new).hyphenate("kamatalo") == "kam-atalo"
    assert (new.margins, new.provenance.licence) == (Margins(1, 3), "MIT")
    assert not any("0.99999" in path.read_text("utf-8") for path in tmp_path.iterdir())


def test_the_result_does_not_depend_on_the_threads(old, vocabulary):
    one, two = (shrink(old, 0.4, vocabulary=vocabulary, threads=n).patterns for n in (1, 2))
    assert one.patterns == two.patterns


def test_held_out_words_do_not_reach_the_fit(old, vocabulary):
    words = read_vocabulary(vocabulary)
    is_seen = imitation.seen_words(words)
    plain = [w if seen else w[::-1] for w, seen in zip(words.words.plain(), is_seen, strict=True)]
    other = replace(words, words=WordList.from_marked(plain))
    first, second = (shrink(old, 0.4, vocabulary=each).patterns for each in (words, other))
    assert first.patterns == second.patterns
    assert shrink(old, 0.4, vocabulary=words, hold_out=False).fidelity.unseen is None


def test_patterns_that_fit_already_stay_as_they_are(old, vocabulary):
    assert shrink(old, 1, vocabulary=vocabulary).patterns.patterns == old.patterns


def test_the_curve_trades_size_for_breaks(old, vocabulary):
    curve = shrink_curve(old, vocabulary=vocabulary)
    nodes = [each.size.trie_nodes for each in curve]
    assert len(curve) > 4 and nodes == sorted(nodes, reverse=True)
    assert curve[0].fidelity.text.kept > 0.98 > 0.8 > curve[-1].fidelity.text.kept


def test_two_levels_become_one(write, tmp_path):
    path = write("two.dic", "UTF-8\nLEFTHYPHENMIN 2\nhaus1\nNEXTLEVEL\n1ta\n1sa\n")
    words = write("words.txt", "hausarzt\nhausamt\nrosata\nmasata\nbesa\n")
    new = shrink(read_patterns(path), max_nodes=300, vocabulary=words).patterns
    assert Hyphenator(new).hyphenate("hausarzt rosata") == "haus-arzt ro-sa-ta"


def test_an_apostrophe_stays_a_letter(write):
    old = PatternSet.parse(["1ta", "zz'zz1z", "zz’zz1z", "qqqq1qqqq"])
    words = write("words.txt", "l'ata\nd'ata\nrota\nmita\n")
    new = shrink(old, max_nodes=262, vocabulary=words).patterns
    assert Hyphenator(new).hyphenate("l'ata l’ata") == "l'a-ta l’a-ta"
    assert len(new.letters & set("'’")) == 1


def test_words_with_sharp_s_keep_their_breaks_under_a_case_folded_vocabulary(write):
    old = PatternSet.parse(["s1s", "1ße", "1ta", "qqqqqqqq1qqqqqqqq"])
    words = read_vocabulary(write("words.txt", "strasse\ngrosse\nrota\n"))
    new = shrink(old, max_nodes=266, vocabulary=replace(words, is_case_folded=True)).patterns
    assert Hyphenator(new).hyphenate("Straße Strasse") == "Stra-ße Stras-se"


@pytest.mark.parametrize(
    ("ceilings", "message"),
    [
        ({}, "Give a size"),
        ({"share": 25}, "at most 1"),
        ({"share": float("nan")}, "at most 1"),
        ({"max_bytes": 0}, "above 0"),
        ({"max_nodes": 200}, "no room"),
    ],
)
def test_impossible_ceilings_are_refused(old, vocabulary, tmp_path, ceilings, message):
    with pytest.raises(UserError, match=message):
        shrink(old, **ceilings, vocabulary=vocabulary, output=tmp_path / "a.pat")
    assert not list(tmp_path.iterdir())


def test_the_vocabulary_is_never_overwritten(old, write):
    path = write("book.tex", "kamata lomata")
    with pytest.raises(UserError, match="is an input"):
        shrink(old, 0.5, vocabulary=path, output=path)


def test_the_command_says_when_its_words_are_made_up(write, tmp_path, capsys, caplog, monkeypatch):
    monkeypatch.setattr("hyphexp.existing.working_words._FEWEST_WORDS", 1000)
    source = write("old.pat", "1ba 1ta 1ka abab2a otot1ot kikik1ik")
    command.configure(parser := argparse.ArgumentParser())
    arguments = ["-p", source, "--share", "97%", "-o", tmp_path / "new.pat"]
    assert command.run(parser.parse_args(list(map(str, arguments)))) == 0
    printed = capsys.readouterr().out
    assert "made up" in caplog.text and "figures are for made-up words" in printed
    assert "running text" not in printed and "words that it did not" in printed

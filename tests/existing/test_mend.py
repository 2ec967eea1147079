"""`hyphexp mend` on small files: what it writes, what it says, and what it refuses."""

import difflib
import re
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from hyphexp.errors import UserError
from hyphexp.existing.mending import mend as mending_module
from hyphexp.existing.mending.mend import mend
from hyphexp.patterns.patternset import PatternSet
from hyphexp.patterns.reading import read_patterns
from hyphexp.shipping.consumers import CONSUMERS
from hyphexp.shipping.export import export
from hyphexp.text.hyphenator import Hyphenator
from hyphexp.words.vocabulary import Vocabulary
from hyphexp.words.wordlist import Margins, WordList
from tests.manual import blocks, shell
from tests.patterns.support import call, needs_libhyphen, run_folder
from tests.patterns.test_tex_files import HYPH_UTF8

WORDS = ["banana", "bananas", "cabana", "bandana", "tomato", "potato", "table", "tables"]
TEX = """% My patterns. Licence: MIT. Not a command: \\patterns{x1x}
\\lefthyphenmin=2 \\righthyphenmin=2
\\patterns{ % consonants }
1t 1n % before a vowel
1m 1d 2nd
.bana2na. % edited by hand
}
\\hyphenation{
Tab-le % wrong
tab-les
}
"""


@pytest.fixture
def mended(write, tmp_path, monkeypatch):
    """Runs the command in a folder, and gives the new file's breaks for `WORDS`."""
    monkeypatch.chdir(tmp_path)
    write("words.txt", "\n".join(WORDS))

    def run(source, corrections, output, *options):
        write("fix.wlh", corrections)
        arguments = "-p", source, "--words", "fix.wlh", "--vocabulary", "words.txt", "-o", output
        assert call("mend", *arguments, *options) == 0
        return " ".join(Hyphenator(read_patterns(output)).hyphenate_words(WORDS))

    return run


@cache
def ample_vocabulary():
    words = WordList.from_marked(list(map("".join, product("nopbcdefghijk", repeat=5))))
    return Vocabulary(words, np.full(len(words), 1 / len(words)), "all")


def changed_lines(old, new, encoding="utf-8"):
    old, new = (Path(each).read_bytes().decode(encoding).splitlines(True) for each in (old, new))
    return [line for line in difflib.ndiff(old, new) if line[0] in "+-"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_tex_file_changes_only_in_the_lines_of_the_change(mended, write, capsys, newline):
    write("old.tex", TEX.replace("\n", newline))
    breaks = mended("old.tex", "ba-na-na\nta-ble\npot-ato\n", "new.tex")
    assert breaks == "ba-na-na ba-na-nas caba-na ban-da-na to-ma-to pot-ato ta-ble tab-les"
    removed, added = (
        [x[2:] for x in changed_lines("old.tex", "new.tex") if x[0] == y] for y in "-+"
    )
    assert "".join(removed) == ".bana2na. % edited by hand\nTab-le % wrong\n".replace("\n", newline)
    assert len(added) == 3
    assert {f".bana3na. % edited by hand{newline}", f"Ta-ble % wrong{newline}"} < set(added)
    assert all(line.endswith(newline) for line in added)
    assert "Patterns added: 1. Patterns edited: 1. Exceptions edited: 1." in capsys.readouterr().out


def test_a_nine_is_lowered_and_the_words_that_needed_it_keep_their_breaks(mended, write):
    write("old.pat", "a9na\ncaba8n\n")
    assert mended("old.pat", "ba-nana\n", "new.pat").startswith(
        "ba-nana ba-na-nas caba-na banda-na"
    )
    assert Path("new.pat").read_text().startswith("a7na\n")


def test_a_dic_keeps_its_encoding_and_comments(mended, write):
    write("old.dic", "ISO8859-2\n% Příliš\n1n\n1ř % ř\n".encode("latin2"))
    assert mended("old.dic", "pař-ez\n", "new.dic").startswith("ba-na-na ")
    assert Hyphenator(read_patterns("new.dic")).hyphenate("pařez") == "pař-ez"
    assert {line[0] for line in changed_lines("old.dic", "new.dic", "latin2")} == {"+"}


def test_a_letter_that_the_encoding_lacks_is_named(mended, write):
    write("old.dic", "ISO8859-1\n1n\n")
    with pytest.raises(UserError, match=r"needs 'ř'.*ISO8859-1"):
        mended("old.dic", "řř-řř\n", "new.dic")
    assert not Path("new.dic").exists()


def test_a_corrected_word_stays_as_it_was_in_its_compounds(write):
    dic = "UTF-8\nCOMPOUNDLEFTHYPHENMIN 2\nCOMPOUNDRIGHTHYPHENMIN 2\nrat1hauses\nNEXTLEVEL\n1s\n"
    file = read_patterns(write("old.dic", dic))
    new = mend(file, ["haus-es"], write("words.txt", "rathauses\nhauses\n")).patterns
    assert Hyphenator(new).hyphenate("hauses rathauses") == "haus-es rat-hau-ses"


@needs_libhyphen
def test_a_one_letter_syllable_after_an_inner_joint_takes_one_edit(write, tmp_path):
    margins = "COMPOUNDLEFTHYPHENMIN 2\nCOMPOUNDRIGHTHYPHENMIN 2"
    dic = f"UTF-8\n{margins}\nstadt1zentrum\n.zen1trum\nNEXTLEVEL\nx1y\n"
    words = write("words.txt", "stadtzentrum\nzentrum\n")
    mending = mend(read_patterns(write("old.dic", dic)), ["stadt-zen-t-rum"], words)
    mending.write(tmp_path / "new.dic")
    (libhyphen,) = (consumer for consumer in CONSUMERS if consumer.name == "libhyphen")
    found = libhyphen.run(tmp_path / "new.dic", ["stadtzentrum", "zentrum"], Margins())
    assert found == [(5, 8, 9), (3,)]
    assert [edit.cuts_compounds for edit in mending.edits if not edit.is_copy] == [True]


def test_breaks_that_change_the_spelling_stay(write, tmp_path):
    file = read_patterns(write("old.dic", "UTF-8\ns1sz/sz=sz,1,3\n"))
    mending = mend(file, ["asszo-nyok"], write("words.txt", "asszony\nhosszan\n"))
    assert mending.write(tmp_path / "new.dic").keeps_layout
    new = Hyphenator(read_patterns(tmp_path / "new.dic"), respell=True)
    assert new.hyphenate("asszonyok asszony hosszan") == "asz-szo-nyok asz-szony hosz-szan"


def test_patgens_format_is_written_from_any_other(mended, write):
    export(PatternSet.parse(["1n"]), "dist", "hypher", language="xx")
    mended("dist/hyph-xx.hypher.js", "ba-na-na\n", "new.pat")
    assert Path("new.pat").read_text() == "1n\n"


@pytest.mark.parametrize("name", ["new.pat", "new.pat.txt", "new.dic"])
def test_another_format_keeps_exceptions_margins_and_licence(mended, write, name):
    write("old.tex", TEX.replace("righthyphenmin=2", "righthyphenmin=3"))
    breaks = mended("old.tex", "pot-ato\n", name)
    assert breaks == "ba-nana ba-na-nas cabana ban-dana to-mato pot-ato table tab-les"
    new = read_patterns(name)
    assert new.margins == Margins(2, 3)
    assert "Licence: MIT" in " ".join(new.provenance.history)


@pytest.mark.parametrize("name", ["hyph-cs.tex", "hyph_cs.dic"])
def test_the_old_score_leaves_the_header(mended, tmp_path, name):
    export(read_patterns(run_folder(tmp_path / "run", "1n\n")), "dist", ["tex", "dic"])
    assert "0.98765" in Path("dist", name).read_text()
    mended(f"dist/{name}", "pot-ato\n", name)
    text = Path(name).read_text()
    assert "0.98765" not in text
    assert "0.90000" not in text
    assert "CC BY 4.0" in text


def test_a_runs_score_is_not_passed_on(mended, tmp_path):
    mended(run_folder(tmp_path / "run", "1n\n"), "pot-ato\n", "new.pat")
    assert read_patterns("new.pat").provenance.score is None


def test_a_file_that_loads_another_is_written_whole(mended, write):
    write("old/base.tex", "\\patterns{1n}")
    write("old/own.tex", "\\input base\n\\hyphenation{tab-le}")
    assert mended("old/own.tex", "pot-ato\n", "new.tex").endswith("tomato pot-ato tab-le tables")


def test_relatives_are_proposed_and_left_alone(mended, write):
    write("old.pat", "1n\n")
    assert mended("old.pat", "ban-ana\n", "new.pat").startswith("ban-ana ba-na-nas ")
    proposals = Path("new-relatives.wlh")
    assert [x for x in proposals.read_text().splitlines() if x[0] != "#"] == ["ban-anas"]
    assert Path("new-relatives.html").exists()
    proposals.write_text("ban-an-as\n")
    mended("old.pat", "ban-ana\n", "new.pat")
    assert proposals.read_text() == "ban-an-as\n"
    again = mended("old.pat", "ban-ana\n", "new.pat", "--words", proposals)
    assert again.startswith("ban-ana ban-an-as ")


def test_words_known_to_be_right_stay_as_they_are():
    patterns, vocabulary = PatternSet.parse(["1nbcd"]), ample_vocabulary()
    kept = [f"{a}potato{b}" for a in ("", "a") for b in ("", "s") if a + b]
    loose, careful = (mend(patterns, ["pot-ato"], vocabulary, keep=x) for x in (None, kept))
    assert Hyphenator(careful.patterns).hyphenate_words(kept) == kept
    assert Hyphenator(loose.patterns).hyphenate_words(kept) != kept


def test_a_small_vocabulary_gets_longer_patterns(write):
    patterns = PatternSet.parse(["1nbcd"])
    small, ample = (
        mend(patterns, ["pot-ato"], x) for x in (write("words.txt", "ton"), ample_vocabulary())
    )
    assert [edit.new for edit in small.edits] == [".pot1ato."]
    assert 2 * ample.nodes <= ample.whole_word_nodes == small.nodes


def test_a_word_with_an_apostrophe_follows_and_is_named(write, tmp_path):
    vocabulary = write("words.txt", "potato's\no'potatoes\n")
    mending = mend(PatternSet.parse(["1s"]), ["pot-ato"], vocabulary)
    assert mending.write(tmp_path / "new.pat").followers == ("pot-ato's",)


def test_a_break_outside_the_margins_is_named_and_the_rest_is_mended(mended, write, caplog):
    write("old.pat", "1n\n")
    assert " pot-ato " in mended("old.pat", "p-ot-at-o\n", "new.pat")
    assert "p-ot-at-o becomes pot-ato" in caplog.text


def test_contradictions_are_named(mended, write):
    write("old.pat", "1n\n")
    with pytest.raises(UserError, match="contradict each other: pot-ato and po-ta-to"):
        mended("old.pat", "pot-ato\nPo-ta-to\n", "new.pat")
    with pytest.raises(UserError, match="pot-ato is listed as po-ta-to"):
        mended("old.pat", "pot-ato\n", "new.pat", "--keep", write("right.wlh", "po-ta-to\n"))
    assert not Path("new.pat").exists()


@pytest.mark.parametrize("name", ["old.pat", "right.pat"])
def test_an_input_is_never_overwritten(mended, write, name):
    write("old.pat", "1n\n")
    write("right.pat", "ta-ble\n")
    with pytest.raises(UserError, match="is an input"):
        mended("old.pat", "pot-ato\n", name, "--keep", "right.pat", "--from", "plain")
    assert Path("old.pat").read_text() + Path("right.pat").read_text() == "1n\nta-ble\n"


def test_a_format_that_would_change_other_words_is_refused(mended, write):
    # libhyphen skips `1n` where `ban` begins the other pattern, and TeX would not.
    write("old.dic", "UTF-8\n1n\nban2x\n")
    with pytest.raises(UserError, match="ba-na-na instead of bana-na"):
        mended("old.dic", "pot-ato\n", "new.tex")
    assert not Path("new.tex").exists()


def test_a_wrongly_edited_text_is_never_written(mended, write, monkeypatch):
    monkeypatch.setattr(mending_module, "edited_source", lambda *_: b"1n\n1t\npot1a2t\n")
    write("old.pat", "1n\n")
    assert " tomato pot-ato " in mended("old.pat", "pot-ato\n", "new.pat")


def test_without_a_vocabulary_words_are_made_up(caplog):
    mending = mend(PatternSet.parse(["1na", "1to", "1po", "a2b"]), ["Pot-ato"])
    assert "words are made up" in caplog.text
    words = [word for word in mending.vocabulary.words.plain() if word != "potato"]
    assert Hyphenator(mending.patterns).hyphenate_words(words) == mending.old.hyphenate_words(words)
    assert Hyphenator(mending.patterns).hyphenate("potato") == "pot-ato"


def test_right_words_leave_the_file_as_it_is(mended, write):
    write("old.tex", TEX)
    mended("old.tex", "to-ma-to\n", "new.tex")
    assert Path("new.tex").read_text() == TEX


@pytest.mark.skipif(
    not (HYPH_UTF8 / "hyph-en-us.tex").exists(),
    reason="needs hyph-en-us.tex: install Debian's texlive-lang-english",
)
def test_the_manual(tmp_path, monkeypatch):
    printed = shell("".join(blocks("docs/mend.md", "sh")), tmp_path)
    for shown in blocks("docs/mend.md", "text"):
        assert re.sub(r"(?m)^\d+a[\d,]+\n", "", shown) in printed
    monkeypatch.chdir(tmp_path)
    exec(blocks("docs/mend.md", "python")[0], {})
    assert Hyphenator(read_patterns("from-python.tex")).hyphenate("acronym") == "acro-nym"

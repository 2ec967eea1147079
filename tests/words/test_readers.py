"""The formats with a word on each line, and what all formats share."""

import unicodedata

import pytest

from hyphexp.errors import UserError
from hyphexp.words import readers
from hyphexp.words.options import ReadOptions
from hyphexp.words.readers import entries, read_words
from hyphexp.words.translate import read_translate, translate_text
from tests.support import made_up_lines

WORDS = ["ná-klad-ní", "řeč", "ob-je-vi-li", "žlu-ťouč-ký"]
CLEAN = "\n".join(WORDS) + "\n"
MANY = made_up_lines(300)


@pytest.fixture
def read(tmp_path):
    def read(content, name="list.wlh", translate=None, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        if translate:
            (tmp_path / "translate").write_bytes(translate.encode())
            translate = read_translate(tmp_path / "translate")
        return read_words(path, ReadOptions(**options), translate)

    return read


VARIANTS = {
    "utf-8 mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "capitals": CLEAN.upper(),
    "blanks": "\n " + CLEAN.replace("\n", " \t\n\n"),
    "comments": "# a\n% b\n// c\n" + CLEAN.replace("\n", "  # note\n"),
    "title": "Czech words, 2nd edition - draft = 1\n\n" + CLEAN,
    "one-word title": "Slovník\n\n" + CLEAN,
    "underlined title": "Slovník\n=======\n" + CLEAN,
    "underlined title with a hyphen": "Česko-slovenský\n-----\n" + CLEAN,
    "heading": "Hyphenated\n" + CLEAN,
    "direction signs": "\u200f" + CLEAN.replace("\n", "\u200e\n"),
    "a spreadsheet's text file": "".join(f"{word.replace('-', '')}\t{word}\n" for word in WORDS),
    "semicolons": CLEAN.replace("\n", ";;\n"),
    "quotes": "".join(f'"{word}",\n' for word in WORDS),
    "a mark per line": "ná=klad=ní\nřeč\nob\u00adje\u00advi\u00adli\nžlu-ťouč\u2010ký",
    **{
        mark: CLEAN.replace("-", mark)
        for mark in [*"\u00ad\u2027·•\u2010=*|∙\u058a", "--", "\\-", "&shy;"]
    },
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_list_reads_the_same_however_it_was_saved(read, variant):
    words = read(VARIANTS[variant]).words
    assert words.marked() == WORDS
    assert words.content_hash == read(CLEAN).words.content_hash


def test_lines_and_capitals_are_remembered(read):
    words = read("# list\nPra-ha\n\nOS-N\n").words
    assert words.lines.tolist() == [2, 4]
    assert words.plain(with_capitals=True) == ["Praha", "OSN"]


def test_lower_case_follows_the_language(read):
    assert read("IŞ-IK\nİS-TAN-BUL\n", language="tr-TR").words.marked() == ["ış-ık", "is-tan-bul"]
    assert read("IN-DEX\nİS-TAN-BUL\n").words.marked() == ["in-dex", "is-tan-bul"]
    assert read("ΚΟΣ-ΜΟΣ\n").words.marked() == ["κοσ-μος"]


def test_apostrophes_vowel_signs_and_thai_digits_are_letters(read):
    words = ["об-'єкт", "ที่-๐", "l’a-mi"]
    assert read("\n".join(words)).words.marked() == words


def test_lines_that_are_no_words_are_listed(read):
    bad = ["ab-cd ef-gh", "(west)", "+-kaart", "b52", "-ing", "a.b", "ab=cd-ef"]
    reading = read("\n".join(MANY + bad))
    assert reading.words.marked() == MANY
    assert [(line.line, line.text) for line in reading.rejected] == list(enumerate(bad, 301))
    causes = ["white space", "'('", "'+'", "dataset.format", "starts or ends", "'.'", "marks"]
    assert all(cause in line.reason for cause, line in zip(causes, reading.rejected, strict=True))


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (CLEAN.encode("cp1250"), {}, "line 1.*dataset.encoding"),
        (CLEAN.encode("utf-16-le"), {}, "dataset.encoding"),
        (CLEAN * 3, {"encoding": "windows-1252"}, "dataset.encoding"),
        (CLEAN, {"encoding": "klingon"}, "dataset.encoding"),
        ("", {}, "no words"),
        ("# only this\n", {}, "no words"),
        ("ab-cd ef-gh\n", {}, "one word on each line"),
        ("3ab-cd\n2ef-gh\nij-kl\n", {}, "line 1.*dataset.format"),
        ("ab-2cd\nef-3gh\nij-kl\n", {}, "line 1.*dataset.format"),
        ("10ab-cd\n", {"format": "patgen"}, "reads the weight 10 as 0"),
        ("ab-cd=ef\ngh=ij-kl\n", {}, "line 1.*dataset.marks"),
        ("ab.cd\nef.gh\n", {}, "dataset.marks"),
        ("abcd;ab-cd\nefgh;ef-gh\n", {}, "dataset.format=csv"),
        ("abcd;ab<cd\nefgh;ef=g-h\n", {}, "dataset.format=trennmuster"),
        ("ab-cd\n" + "x" * 10_001, {}, "line 2.*10,000"),
        (CLEAN, {"format": "word"}, "Choose from plain"),
        ("a•b\nc•d\n", {"format": "moby"}, "dataset.encoding"),
        (CLEAN, {"format": "tex"}, "dataset.format=plain"),
        ("\n\\hyphenation{ab-cd", {"format": "tex"}, "line 2.*never closed"),
        (CLEAN + "a b\n", {"max_rejected": 0}, "line 5"),
        (CLEAN, {"language": "Turkish"}, "takes a tag"),
        ("ab · cd\nef · gh\n", {}, "no spaces around"),
        ("ab-cd 3\nef-gh 2\n", {"format": "weighted"}, "weight, if any, first"),
        (CLEAN, {"name": "list.xlsx"}, "save it as CSV"),
        (CLEAN, {"breaks": "compounds"}, "read as plain.*breaks is for trennmuster"),
        ("ab.cd\n", {"format": "patgen", "marks": "."}, "marks is for plain"),
        ("".join(f"'{word}',\n" for word in MANY), {}, "quotation marks"),
        ("1. ab-cd\n2. ef-gh\n", {}, "numbers of the lines"),
        ("abcd/AB\nefgh/Z\n", {}, "Hunspell"),
    ],
    ids=range(29),
)
def test_refusals_name_the_cause(read, content, options, message):
    with pytest.raises(UserError, match=message):
        read(content, **options)


def test_many_rejected_lines_stop_the_reading_unless_allowed(read):
    content = "\n".join(MANY + [f"{word} x" for word in MANY[:50]])
    with pytest.raises(UserError, match=r"50 of its lines.*max_rejected"):
        read(content)
    assert len(read(content, max_rejected=1).rejected) == 50


def test_a_named_encoding_is_used(read):
    assert read(CLEAN.encode("cp1250"), encoding="windows-1250").words.marked() == WORDS


def test_named_marks_leave_hyphens_real_and_dots_letters(read):
    assert read("ab=cd-ef=gh\n", marks="=").words.marked() == ["ab-cd", "ef-gh"]
    assert read("ab=cd-ef\n", marks="=-").words.marked() == ["ab-cd-ef"]
    assert read("col·le-gi\n", marks="-").words.marked() == ["col·le-gi"]
    assert read("ab.cd\n", marks=".").words.marked() == ["ab-cd"]


def test_the_limits_on_words_and_letters(read, monkeypatch):
    letters = [chr(point) for point in range(0x20000, 0x20000 + 66_000)]
    with pytest.raises(UserError, match="the limit is 65,000"):
        read("\n".join(f"{a}-{b}" for a, b in zip(letters[::2], letters[1::2], strict=True)))
    monkeypatch.setattr(entries, "MAX_WORDS", 4)
    assert len(read(CLEAN).words) == 4
    with pytest.raises(UserError, match="over 4 lines"):
        read(CLEAN + "ab-cd")
    monkeypatch.setattr(readers, "MAX_WORDS", 1)
    with pytest.raises(UserError, match="the limit is 1"):
        read("\\hyphenation{ab-cd ef-gh}", "list.tex")


def test_a_weight_holds_for_its_own_line(read):
    reading = read(f"10ab-cd\nef-gh\n3 ij=kl\n{'9' * 5000}mn\n", "list.WLHW")
    assert reading.words.marked() == ["ab-cd", "ef-gh", "ij-kl"]
    assert reading.words.weights.tolist() == [10, 1, 3]
    assert "weight over" in reading.rejected[0].reason


def test_patgens_weights_carry_on_or_weight_one_gap(read):
    words = read("ab.cd*ef\n3gh-ij\nk2-l4m\n5\nno\n", format="patgen").words
    assert words.marked() == ["abcd-ef", "gh-ij", "k-lm", "no"]
    assert words.weights.tolist() == [1, 3, 3, 5]
    assert words.gap_weights[words.edges[2] + 1 : words.edges[3]].tolist() == [3, 2, 4]


def test_moby_phrases_give_their_words(read):
    content = "Caf•é au lait\r\nfar-fetch•ing\r\n".encode("mac_roman")
    words = read(content, format="moby").words
    assert words.marked() == ["caf-é", "au", "lait", "far", "fetch-ing"]
    assert words.lines.tolist() == [1, 1, 1, 2, 2]


def test_tex_exceptions(read):
    content = "% \\hyphenation{no}\n\\hyphenation {ab-cd % x}\n ef-gh Ij}\n\\relax\\hyphenation{\n"
    reading = read(content + 'k-l m\\"{a}-n}', "list.tex")
    assert reading.words.marked() == ["ab-cd", "ef-gh", "ij", "k-l"]
    assert reading.words.lines.tolist() == [2, 3, 3, 5]
    assert [line.line for line in reading.rejected] == [5]


TRENNMUSTER = """\
# made up
Vorhaustüren;Vor<haus=tü-ren # a note; with a semicolon
Wecker;-2-;We{ck/k-k}er;We-cker
Strasse;-2-;-3-;-4-;-5-;Stra-sse;Stras-se;Stras·s-e
Urinstinkt;Ur<in<.stink.t
Neuling;-2-;-3-;Neu>ling
Wachstube;Wach[s=/=s]tu-be
Wort;Trennung
"""


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "vor-haus-tü-ren we-cker stras-se ur-instinkt neu-ling"),
        ({"spelling": "traditional"}, "vor-haus-tü-ren wecker stra-sse ur-instinkt"),
        ({"spelling": "swiss"}, "vor-haus-tü-ren wecker stras-s-e ur-instinkt"),
        ({"breaks": "compounds"}, "vorhaus-türen wecker strasse urinstinkt neuling"),
    ],
)
def test_trennmuster(read, options, expected):
    reading = read(TRENNMUSTER, format="trennmuster", **options)
    assert reading.words.marked() == expected.split()
    assert [line.line for line in reading.rejected] == [7, 8]


def test_long_lines_split_at_breaks(read):
    words = read("3ab-cd-ef-ghijkl-m\nno-p\n", "list.wlhw", split_over=4).words
    assert words.marked() == ["ab-cd", "ef", "ghijkl", "m", "no-p"]
    assert words.weights.tolist() == [3, 3, 3, 3, 1]
    assert words.lines.tolist() == [1, 1, 1, 1, 2]


def test_a_translate_file_gives_order_forms_and_marks(read):
    translate = " 1 3 =\r\n%% comment\r\n/b/B/β//ignored\r\n a A\r\n\r\n c\r\n"
    reading = read("Aβ=ba\nab*ab\nab=d\n", format="patgen", translate=translate)
    assert reading.words.alphabet.spellings == ("bBβ", "aA", "c")
    assert reading.words.marked() == ["ab-ba", "ab-ab"]
    assert "dataset.translate" in reading.rejected[0].reason


def test_a_translate_file_survives_a_round_trip(read, tmp_path):
    first = read("ab-ba", translate="12 3\n b B\n a\n").words.alphabet
    parsed = read_translate(tmp_path / "translate")
    assert (parsed.margins.left, parsed.margins.right) == (12, 3)
    assert translate_text(first, parsed.margins) == "12 3\n b B\n a\n"


@pytest.mark.parametrize(
    ("translate", "message"),
    [
        (" a A\n", "line 1"),
        (" 2 2\n", "no letters"),
        (" 2 2\n a A\n b a\n", "line 3.*already"),
        (' 2 2\n \\"a\n', "line 2.*more than one"),
    ],
)
def test_bad_translate_files(read, translate, message):
    with pytest.raises(UserError, match=message):
        read("ab-ba", translate=translate)


@pytest.mark.parametrize(
    ("title", "name"),
    [("Slova", "l.wlh"), ("Dělení", "l.csv"), ("2024 edition", "l.wlhw"), ("Slova", "l.patgen")],
)
def test_a_heading_in_any_language_is_listed_and_no_word(read, title, name):
    reading = read("\n".join([title, *MANY]), name)
    assert reading.words.marked() == MANY
    assert [(line.text, line.reason) for line in reading.rejected] == [(title, "is a heading")]


def test_a_first_word_with_a_capital_is_kept_among_its_like(read):
    assert len(read("\n".join(["Brno", *MANY, "Pra-ha"])).words) == 302
    assert len(read("\n".join(["Brno", *MANY]).replace("-", "")).words) == 301


def test_turkish_is_told_by_its_letters_but_not_by_one_name(read):
    assert read("IS-PAR-TA\nİZ-MİR\nı-lık\n").words.marked() == ["ıs-par-ta", "iz-mir", "ı-lık"]
    assert (
        read("In-sel\nİZ-MİR\nDi-yar-ba-kır\n" + "di-rig-is-tisch\n" * 5).words.marked()[0]
        == "in-sel"
    )


@pytest.mark.parametrize("name", ["l.wlh", "l.csv"])
def test_a_word_that_a_spreadsheet_destroyed_is_no_comment(read, name):
    reading = read(CLEAN + "#NAME?\n#NÁZEV?\n#N/A\n#note\n", name)
    assert [line.line for line in reading.rejected] == [5, 6, 7]


def test_babels_exceptions_are_read_too(read):
    content = "\\hyphenation{ab-cd}\\babelhyphenation[czech]{ef-gh}"
    assert read(content, "list.tex").words.marked() == ["ab-cd", "ef-gh"]

"""What word lists, pattern files and running text agree on: letters and line ends."""

import unicodedata

APOSTROPHES = "'’ʼ‘"
# Not letters to Unicode, but parts of words: Catalan's dot, the joiners, geresh, tsheg.
_WORD_SIGNS = APOSTROPHES + "·\u200c\u200d\u05f3\u05f4\u0f0b"


def is_letter(character: str) -> bool:
    """ASCII digits are values in a pattern. Other digits, such as Thai's, can be letters."""
    category = unicodedata.category(character)
    if category in ("Nd", "Nl", "Co", "Cn"):
        return not character.isascii()
    return category[0] in "LM" or character in _WORD_SIGNS


def is_sign(character: str) -> bool:
    """Whether it is a letter in a word, but may be punctuation beside one."""
    return character in _WORD_SIGNS


def describe(character: str) -> str:
    """Name a character so that it can be told from its look-alikes."""
    name = unicodedata.name(character, "").lower()
    return f"{character!r} (U+{ord(character):04X}{', ' if name else ''}{name})"


def with_newlines(text: str) -> str:
    """With every line end as `\\n`. `splitlines` would count lines otherwise than editors do."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

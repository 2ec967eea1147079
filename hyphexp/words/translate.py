"""patgen's translate file: the margins, then a line per letter with all its forms."""

from hyphexp.words.alphabet import Alphabet
from hyphexp.words.wordlist import Margins


def translate_text(alphabet: Alphabet, margins: Margins) -> str:
    # patgen reads the first line by column. Each other line starts with its own delimiter.
    lines = [f"{margins.left:2}{margins.right:2}"]
    lines += [f" {' '.join(forms)}" for forms in alphabet.spellings]
    return "\n".join(lines) + "\n"

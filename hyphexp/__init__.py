"""Make, tune, compare and ship hyphenation patterns."""

__version__ = "0.1.0"

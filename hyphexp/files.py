"""Reading text, and writing files that are either whole or absent."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import webencodings

from hyphexp.errors import UserError


def read_text(path: Path, encoding: str = "utf-8", remedy: str = "Save it as UTF-8.") -> str:
    """Decode a file. A byte-order mark outranks `encoding`; `remedy` ends a decoding error."""
    try:
        text: str = webencodings.decode(path.read_bytes(), encoding, errors="strict")[0]
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except LookupError as error:
        raise UserError(f"{path}: {encoding!r} is not a known encoding. {remedy}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}, line {line}: this is not {encoding} text. {remedy}") from error
    return text


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, which takes the place of `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write UTF-8, atomically."""
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode())


def refuse_to_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    if not output.exists():
        return
    # An atomic write would put a file in the place of a device or a pipe.
    if not output.is_file():
        raise UserError(f"{output} is a folder, a device or a pipe. Name an ordinary file.")
    # A link or another spelling of the path is the same file.
    if any(path.exists() and output.samefile(path) for path in inputs):
        raise UserError(f"{output} is an input, and is never overwritten. Write somewhere else.")

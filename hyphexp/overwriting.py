"""What a command's output may never take the place of."""

from collections.abc import Iterable
from pathlib import Path

from hyphexp.errors import UserError


def refuse_to_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    if not output.exists():
        return
    # An atomic write would put a file in the place of a device or a pipe.
    if not output.is_file():
        raise UserError(f"{output} is a folder, a device or a pipe. Name an ordinary file.")
    # A link or another spelling of the path is the same file.
    if any(path.exists() and output.samefile(path) for path in inputs):
        raise UserError(f"{output} is an input, and is never overwritten. Write somewhere else.")

"""The runs that MLflow does not have in full yet.

Each has a note in `outputs/.unlogged/`, locked while its job lives. An unlocked note therefore
belongs to a run that has ended, well or not, and any tracker may log it.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from hyphexp.app.run_folder import RunFolder
from hyphexp.files import write_text


def _outbox() -> Path:
    # Runs meant for one server must not reach another. Its address may hold a password.
    server = hashlib.sha256(os.environ.get("MLFLOW_TRACKING_URI", "").encode()).hexdigest()[:12]
    return Path("outputs", ".unlogged", server)


def note_of(folder: RunFolder) -> Path:
    return _outbox() / f"{folder.description().key}.txt"


@contextmanager
def running(folder: RunFolder) -> Iterator[None]:
    note = note_of(folder)
    note.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(note.with_suffix(".lock")):
        # A relative path stays right if the working folder is moved.
        write_text(note, os.path.relpath(folder.path))
        yield


def notes() -> list[Path]:
    return sorted(_outbox().glob("*.txt"))


@contextmanager
def claimed(note: Path, wait_seconds: float = 0) -> Iterator[RunFolder | None]:
    """The note's run, unless it is alive or someone else logs it. Success removes the note."""
    lock = FileLock(note.with_suffix(".lock"), timeout=wait_seconds)
    try:
        lock.acquire()
    except Timeout:
        yield None
        return
    try:
        yield RunFolder(Path(note.read_text("utf-8")).absolute()) if note.exists() else None
        note.unlink(missing_ok=True)
    finally:
        lock.release()
    note.with_suffix(".lock").unlink(missing_ok=True)

"""Finding a catalogue list under `data_dir`, and fetching it once if it is not there."""

import hashlib
import os
import stat
import sys
from dataclasses import dataclass
from pathlib import Path

from hyphexp.datasets.catalogue import Entry, catalogue
from hyphexp.errors import MissingList, UserError
from hyphexp.files import replacing

_CONNECT_SECONDS = 3
_STALL_SECONDS = 20


@dataclass(frozen=True)
class LocalCopy:
    path: Path
    is_published: bool  # false for a file that the user put in place and that fails the check


def default_data_dir() -> Path:
    if chosen := os.environ.get("HYPHEXP_DATA_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("hyphexp")


def is_read_only(data_dir: Path) -> bool:
    """Whether the folder is marked so. Root could write there anyway, and should not."""
    return data_dir.is_dir() and not data_dir.stat().st_mode & stat.S_IWUSR


def git_blob_id(data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def fetch(entry: Entry, data_dir: Path, checksum: str | None = None) -> LocalCopy:
    """The list's file. A download must match `checksum`, or else the catalogue."""
    others = [
        other for other in catalogue().values() if other != entry and other.place == entry.place
    ]
    for path in (data_dir / entry.own_place, data_dir / entry.place):
        if path.is_file():
            # Git on Windows checks a list out with other line ends.
            data = path.read_bytes()
            versions = (data, data.replace(b"\r\n", b"\n")) if b"\r" in data else (data,)
            if not any(_matches(other, version) for other in others for version in versions):
                return LocalCopy(path, any(_matches(entry, version) for version in versions))
    place = entry.own_place if others else entry.place
    mirror = os.environ.get("HYPHEXP_MIRROR")
    url = f"{mirror.rstrip('/')}/{place}" if mirror else entry.url
    path = (data_dir / place).absolute()
    remedy = "(set data_dir or HYPHEXP_DATA_DIR to another folder)"
    if is_read_only(data_dir):
        raise _failure(entry, url, path, f"{data_dir} is read-only {remedy}")
    try:
        with replacing(path) as scratch:
            _download(entry, url, scratch, path)
            data = scratch.read_bytes()
            if not (git_blob_id(data) == checksum.lower() if checksum else _matches(entry, data)):
                raise _failure(entry, url, path, "what came fails the checksum")
    except OSError as error:
        raise _failure(entry, url, path, f"{error.strerror} {remedy}") from error
    return LocalCopy(path, _matches(entry, data))


def _matches(entry: Entry, data: bytes) -> bool:
    if entry.git_blob_sha1:
        return git_blob_id(data) == entry.git_blob_sha1
    return len(data.decode(errors="replace")) == int(entry.characters)


def _download(entry: Entry, url: str, scratch: Path, path: Path) -> None:
    import pooch
    import requests

    print(f"Downloading {entry.name} ({entry.licence}) from {url}", file=sys.stderr)
    downloader = pooch.HTTPDownloader(
        progressbar=True, chunk_size=1 << 16, timeout=(_CONNECT_SECONDS, _STALL_SECONDS)
    )
    try:
        downloader(url, str(scratch), None)
    except requests.HTTPError as error:
        answer = str(error).partition(" for url")[0]
        raise _failure(entry, url, path, f"the server answers {answer}") from error
    except requests.RequestException as error:
        raise _failure(entry, url, path, "the connection failed") from error


def _failure(entry: Entry, url: str, path: Path, reason: str) -> UserError:
    return MissingList(
        f"Cannot download {entry.name} from {url}: {reason}.\n"
        f"Get the file another way and put it at {path}\n"
        "or use dataset=cssk_bootstrap, a pattern-labelled list that needs no network."
    )

"""Downloading the corpora from the commits that ``sources.csv`` pins."""

import hashlib
import http.client
import os
import urllib.request
from pathlib import Path
from urllib.parse import quote

from ..base.progress import Progress, quiet
from ..errors import EarlyGuessError
from ..storage.files import PathLike, write_atomically
from .corpora import data_folder, sources

_HOST = "https://raw.githubusercontent.com"
_MAX_BYTES = 100_000_000  # GitHub holds no larger file
_CUT_OFF = "The download of {} was cut off; nothing was saved. Try again."


def blob_hash(data: bytes) -> str:
    """What ``git hash-object`` prints.

    >>> blob_hash(b"")
    'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391'
    """
    return hashlib.sha1(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()


def fetch(
    corpus: str,
    folder: PathLike | None = None,
    *,
    split: str | None = None,
    progress: Progress = quiet,
) -> list[Path]:
    """Download the missing files of a corpus, or of one split, and return them.

    Files already there are kept, unchecked.
    ``EARLYGUESS_MIRROR`` replaces GitHub's address; the hashes are checked all the same.
    """
    host, fetched = os.environ.get("EARLYGUESS_MIRROR", _HOST).rstrip("/"), []
    for row in sources(corpus, split):
        path, name = data_folder(folder) / corpus / row["file"], f"{corpus}/{row['file']}"
        if path.exists():
            continue
        data = _download(
            f"{host}/{row['github_repo']}/{row['commit']}/{quote(row['path'])}", name, progress
        )
        if blob_hash(data) != row["git_blob_sha1"]:
            raise EarlyGuessError(
                f"The download of {name} does not match its hash; nothing was saved."
            )
        write_atomically(path, data)
        fetched.append(path)
    return fetched


def _download(url: str, name: str, progress: Progress) -> bytes:
    data = bytearray()
    try:
        with urllib.request.urlopen(url, timeout=30) as response:
            size = int(response.headers.get("Content-Length") or 0)
            while len(data) <= _MAX_BYTES and (block := response.read(1 << 16)):
                data += block
                progress(f"Downloading {name}", min(len(data) / size, 1) if size else 0)
    except http.client.IncompleteRead, ConnectionResetError:
        raise EarlyGuessError(_CUT_OFF.format(name)) from None
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise EarlyGuessError(f"Cannot download {name} from {url}: {error}") from None
    if len(data) < size:
        raise EarlyGuessError(_CUT_OFF.format(name))
    return bytes(data)

"""What one visitor may bring. docs/hosting.md explains the figures."""

import os
from typing import NamedTuple

from earlyguess_core.scorer import SCORERS
from earlyguess_core.storage.bundled import is_local
from earlyguess_core.tables.questions import counted

TYPED_CHARACTERS = 20_000
KEEP_VARIABLE = "EARLYGUESS_KEEP_SECONDS"


class AppLimits(NamedTuple):
    text_bytes: int  # of an upload's text
    unpacked_bytes: int  # of a workbook, whose XML is many times its text
    guesser_bytes: int
    rows: int
    labels: int
    ngram_cells: int  # n-grams times labels, in a guesser trained here
    jobs_at_once: int
    job_seconds: int
    shelf: int  # guessers, for one visitor
    held_bytes: int  # of files and guessers, for all visitors together
    keep_seconds: int  # after a visitor's last tab closes
    scorers: tuple[str, ...]  # of an uploaded guesser


HOSTED = AppLimits(
    text_bytes=3_000_000,
    unpacked_bytes=20_000_000,
    guesser_bytes=16_000_000,
    rows=30_000,
    labels=100,
    ngram_cells=1_200_000,
    jobs_at_once=1,
    job_seconds=300,
    shelf=4,
    held_bytes=64_000_000,
    keep_seconds=600,
    scorers=("ngram",),
)
LOCAL = AppLimits(
    text_bytes=200_000_000,
    unpacked_bytes=1_000_000_000,
    guesser_bytes=2_000_000_000,
    rows=2_000_000,
    labels=250,
    ngram_cells=8_000_000,
    jobs_at_once=2,
    job_seconds=7200,
    shelf=12,
    held_bytes=16_000_000_000,
    keep_seconds=24 * 3600,
    scorers=tuple(SCORERS),
)


def limits() -> AppLimits:
    usual = LOCAL if is_local() else HOSTED
    keep = os.environ.get(KEEP_VARIABLE)
    return usual._replace(keep_seconds=int(keep)) if keep else usual


def duration(seconds: int) -> str:
    """
    >>> duration(600), duration(3600), duration(90)
    ('10 minutes', '1 hour', '90 seconds')
    """
    units = {"hour": 3600, "minute": 60, "second": 1}
    unit = next(unit for unit, length in units.items() if seconds % length == 0)
    return counted(seconds // units[unit], unit)

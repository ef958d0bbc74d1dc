"""What one visitor may bring. docs/hosting.md explains the figures."""

from typing import NamedTuple

from earlyguess_core.scorer import SCORERS
from earlyguess_core.storage.bundled import is_local

TYPED_CHARACTERS = 20_000


class AppLimits(NamedTuple):
    text_bytes: int  # of an upload's text
    unpacked_bytes: int  # of a workbook, whose XML is many times its text
    guesser_bytes: int
    rows: int
    labels: int
    ngram_cells: int  # n-grams times labels, in a guesser trained here
    jobs_at_once: int
    job_seconds: int
    guessers_held: int  # for all visitors together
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
    guessers_held=8,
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
    guessers_held=50,
    scorers=tuple(SCORERS),
)


def limits() -> AppLimits:
    return LOCAL if is_local() else HOSTED

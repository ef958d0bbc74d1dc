"""What one visitor may bring. docs/hosting.md explains the figures."""

import os
from typing import NamedTuple

from earlyguess_core.scorer import SCORERS
from earlyguess_core.storage.bundled import LOCAL_VARIABLE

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


HOSTED = AppLimits(3_000_000, 20_000_000, 16_000_000, 30_000, 100, 1_200_000, 1, 300, 8, ("ngram",))
LOCAL = AppLimits(
    200_000_000,
    1_000_000_000,
    2_000_000_000,
    2_000_000,
    250,
    8_000_000,
    2,
    7200,
    50,
    tuple(SCORERS),
)


def limits() -> AppLimits:
    return LOCAL if os.environ.get(LOCAL_VARIABLE) else HOSTED

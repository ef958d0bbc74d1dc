"""Timing and printing."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from earlyguess_core.papers import corpora


def timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[Any, float]:
    """What the work returns, and the seconds that it took."""
    start = time.perf_counter()
    result = work(*arguments, **options)
    return result, time.perf_counter() - start


def seconds(work: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    return timed(work, *arguments, **options)[1]


def report(title: str, rows: Sequence[dict[str, Any]]) -> None:
    print(
        f"\n{title}\n{pd.DataFrame(rows).to_string(index=False, float_format='{:.2f}'.format)}",
        flush=True,
    )


@contextmanager
def one_core() -> Iterator[None]:
    """Linux only. Child processes inherit it."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def fresh_texts(source: Sequence[str], count: int, seed: int) -> list[str]:
    """New texts with the source's lengths and words, drawn at random."""
    generator = np.random.default_rng(seed)
    words = np.array(" ".join(source).split(), object)
    lengths = generator.choice([len(text.split()) for text in source if text.split()], count)
    return [" ".join(words[generator.integers(len(words), size=length)]) for length in lengths]


def foreign_texts() -> list[str]:
    """The test texts of ``dsl`` that are in none of its languages."""
    return [row.text for row in corpora.rows("dsl", "test", everything=True) if row.label == "xx"]

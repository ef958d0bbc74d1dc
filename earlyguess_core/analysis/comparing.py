"""Is one run better than another? Paired differences on the same texts."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..errors import EarlyGuessError
from ..rules.own import AnyRule
from ..rules.rule import DEFAULT_RULE
from ..runs.run import Run
from .overview import resampled_scores, scores
from .resampling import Resampler

_COLUMNS = ["run", "other", "difference", "low", "high"]


def compare(
    run: Run,
    other: Run,
    *,
    rule: AnyRule = DEFAULT_RULE,
    other_rule: AnyRule | None = None,
    min_words: int = 1,
) -> pd.DataFrame:
    """A row per figure: ``run``, ``other``, their ``difference``, and its ``low`` and ``high``.

    The difference is ``run`` less ``other``, and the 95% interval resamples both alike: by speaker
    if either run has groups. To compare two rules, pass one run twice and give ``other_rule``.
    Where one run holds a sample of the other's texts, both are counted on that sample.
    """
    if not isinstance(run, Run) or not isinstance(other, Run):
        raise EarlyGuessError("compare takes two runs. Make one with evaluate or load_run.")
    run, other = _cut_to_match(run, other), _cut_to_match(other, run)
    _check_paired(run, other)
    resampler = Resampler.of(run if run.groups is not None else replace(run, groups=other.groups))
    stopping = (rule, rule if other_rule is None else other_rule)
    rows = {}
    for prefix, rules, figures in (
        ("", ("full", "full"), ("accuracy", "f1")),
        ("early_", stopping, ("accuracy", "f1", "words")),
    ):
        sides = list(zip((run, other), rules, strict=True))
        first, second = (scores(*side, min_words, intervals=False) for side in sides)
        these, those = (resampled_scores(*side, min_words, resampler) for side in sides)
        for name in figures:
            gaps = these[name] - those[name]
            difference = first[name] - second[name]
            rows[prefix + name] = first[name], second[name], difference, *resampler.interval(gaps)
    table = pd.DataFrame.from_dict(rows, "index", columns=_COLUMNS)
    return table.rename_axis("figure")


def _cut_to_match(run: Run, other: Run) -> Run:
    if other.sampling and other.sampling.of_texts == len(run.trace):
        return run.sample(other.sampling.words, other.sampling.seed)
    return run


def _check_paired(run: Run, other: Run) -> None:
    digests = {each.provenance.get("texts_sha256") for each in (run, other)} - {None}
    if len(digests) > 1 or not np.array_equal(run.trace.lengths, other.trace.lengths):
        raise EarlyGuessError(
            f"These runs are of different texts ({len(run.trace):,} and {len(other.trace):,}), "
            "so they cannot be paired. Evaluate both guessers on the same texts, in the same order."
        )
    if not np.array_equal(run.gold, other.gold):
        raise EarlyGuessError("These runs give the same texts different gold labels.")

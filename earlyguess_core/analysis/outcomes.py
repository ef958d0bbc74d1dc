"""What became of each text under a rule."""

import numpy as np
import pandas as pd

from ..rules.own import AnyRule
from ..rules.rule import DEFAULT_RULE, FULL
from ..rules.trace import UND
from ..runs.run import Run
from .upper_bound import first_right

OUTCOMES = {
    "right": "The early answer is right.",
    "stopped too early": "The early answer is wrong, and reading on would have put it right.",
    "ignored the last word": (
        "The rule looked ahead to the last word, which put the answer right, but answered from "
        "the word before."
    ),
    "right then wrong": "Some prefix is right, but neither the early answer nor the whole text's.",
    "never right": "No prefix is right.",
}


def outcomes(run: Run, rule: AnyRule = DEFAULT_RULE, min_words: int = 1) -> pd.DataFrame:
    """A row for each text that has a word, as deployed; the index is its place in the run."""
    early, whole = run.rule(rule, min_words).decide(run.trace), FULL.decide(run.trace)
    ends_right, read_all = whole.label == run.gold_columns, early.words_read == run.trace.lengths
    cases = [
        early.label == run.gold_columns,
        ends_right & ~read_all,
        ends_right,
        first_right(run) > 0,
    ]
    names = np.array([*run.labels, UND], object)
    table = pd.DataFrame(
        {
            "outcome": pd.Categorical.from_codes(
                np.select(cases, range(len(cases)), len(cases)), pd.Index(OUTCOMES)
            ),
            "gold": run.gold,
            "early": names[early.label],
            "whole": names[whole.label],
            "words_read": early.words_read,
            "words_total": run.trace.lengths,
        }
    )
    return table[table["words_total"] > 0]

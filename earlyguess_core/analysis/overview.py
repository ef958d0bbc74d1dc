"""Table 2 of the 2022 paper: whole-text and early scores."""

import numpy as np
import pandas as pd

from ..base.arrays import Array
from ..base.tally import Tally
from ..calibrator.temperature import ece
from ..rules.own import AnyRule, rule_name
from ..rules.rule import DEFAULT_RULE
from ..rules.trace import UND
from ..runs.run import Outcome, Run
from .metrics import confusion, macro_scores
from .published import EARLY_GUESSING
from .resampling import Resampler
from .rule_tables import outcome


def scores(
    run: Run, rule: AnyRule = DEFAULT_RULE, min_words: int = 1, *, intervals: bool = True
) -> dict[str, float]:
    """As deployed, over the texts that have a word; ``und`` counts as wrong.

    The 95% intervals are ``low`` and ``high`` for accuracy, ``f1_low``, ``words_low`` and so on.
    """
    found = run.outcome(rule, min_words)
    figures = {"accuracy": found.accuracy}
    figures["precision"], figures["recall"], figures["f1"] = macro_scores(
        confusion(found.gold, found.answers, len(run.labels))
    )
    figures["und"] = float(np.mean(found.answers < 0))
    figures["words"] = float(found.words_read.mean())
    figures["share_read"] = float(found.words_read.sum() / len(run.trace.scores))
    if not intervals:
        return figures
    resampler = Resampler.of(run)
    return resampler.beside(figures, resampled_scores(run, rule, min_words, resampler))


def resampled_scores(
    run: Run, rule: AnyRule, min_words: int, resampler: Resampler
) -> dict[str, Array]:
    found = run.outcome(rule, min_words)
    tally = _resampled_tally(found, len(run.labels), resampler)
    return {
        "accuracy": resampler.means(found.right),
        "f1": tally.macro_f1(),
        "words": resampler.means(found.words_read),
    }


def _resampled_tally(found: Outcome, label_count: int, resampler: Resampler) -> Tally:
    columns = np.where(found.right, found.gold, -1), found.gold, found.answers
    return Tally(*(resampler.counts(column, label_count) for column in columns))


def by_label(run: Run, rule: AnyRule = DEFAULT_RULE, min_words: int = 1) -> pd.DataFrame:
    """A row per label: its texts, precision, recall, and F1 with its 95% interval."""
    found, resampler = run.outcome(rule, min_words), Resampler.of(run)
    tally = Tally.of(found.gold, found.answers, len(run.labels))
    resampled = _resampled_tally(found, len(run.labels), resampler)
    f1 = np.where(resampled.gold > 0, resampled.scores().f1, np.nan)
    low, high = zip(*map(resampler.interval, f1.T), strict=True)
    columns = {"texts": tally.gold, **tally.scores()._asdict(), "f1_low": low, "f1_high": high}
    return pd.DataFrame(columns, pd.Index(run.labels, name="label"))


def summary(run: Run, rule: AnyRule = DEFAULT_RULE, min_words: int = 1) -> pd.DataFrame:
    """A row for whole texts and one for the rule, and the calibration error over all prefixes."""
    rows = [
        {"rule": "full", **scores(run, "full")},
        {"rule": rule_name(rule), **scores(run, rule, min_words)},
    ]
    return pd.DataFrame(rows).assign(ece=ece(run.trace.confidence, run.correct))


def confusion_table(run: Run, rule: AnyRule = "full", min_words: int = 1) -> pd.DataFrame:
    """Gold labels down, answers across."""
    found = run.outcome(rule, min_words)
    matrix = confusion(found.gold, found.answers, len(run.labels))
    return pd.DataFrame(matrix, pd.Index(run.labels, name="gold"), [*run.labels, UND])


def trained_on(run: Run) -> str:
    """What the run's model learned from, and whether the run is a sample."""
    about = run.provenance
    settings, text = about.get("settings", {}), str(about.get("trained_on"))
    if settings.get("scorer") in ("rnn", "transformer"):
        text += f", for {settings.get('epochs')} epochs in batches of {settings.get('batch_size')}"
    if settings.get("max_texts"):
        text += f", on a seeded sample of {settings['max_texts']} texts"
    if run.sampling:
        text += (
            f". Scored on a seeded sample: {len(run.trace):,} of {run.sampling.of_texts:,} texts"
        )
    return text + "."


def table_2_row(run: Run, corpus: str) -> dict[str, object]:
    """Our columns of table 2. Only ``short``, the paper's best rule, is counted as published."""
    early = scores(run, intervals=False)
    row: dict[str, object] = {
        "whole": run.outcome("full").accuracy,
        "early": early["accuracy"],
        "share_read": early["share_read"],
        "trained": trained_on(run),
    }
    if paper := EARLY_GUESSING.get(corpus):
        row["short"] = outcome(run, paper.best_rule, paper.min_words, published=True)["accuracy"]
    return row


def sizes(run: Run) -> dict[str, float]:
    lengths = run.trace.lengths
    return {
        "texts": len(lengths),
        "empty": int(np.sum(lengths == 0)),
        "fragments": int(lengths.sum()),
        "mean_words": float(lengths[lengths > 0].mean()),
    }

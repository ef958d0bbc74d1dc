"""Table 2 of the 2022 paper: whole-text and early scores."""

import numpy as np
import pandas as pd

from ..calibrator.temperature import ece
from ..rules.rule import DEFAULT_RULE
from ..rules.trace import UND
from ..runs.run import Run
from .metrics import bootstrap_interval, confusion, macro_scores
from .published import EARLY_GUESSING
from .rule_tables import outcome


def _matrix(run: Run, rule: str, min_words: int) -> tuple[np.ndarray, float]:
    found = run.outcome(rule, min_words)
    return confusion(found.gold, found.answers, len(run.labels)), float(found.words_read.mean())


def scores(run: Run, rule: str = DEFAULT_RULE, min_words: int = 1) -> dict[str, float]:
    """As deployed, over the texts that have a word; ``und`` counts as wrong."""
    matrix, words = _matrix(run, rule, min_words)
    right, texts = int(matrix.trace()), int(matrix.sum())
    figures = {"accuracy": right / texts}
    figures["low"], figures["high"] = bootstrap_interval(right, texts)
    figures["precision"], figures["recall"], figures["f1"] = macro_scores(matrix)
    share_read = words * texts / len(run.trace.scores)
    return figures | {"und": matrix[:, -1].sum() / texts, "words": words, "share_read": share_read}


def summary(run: Run, rule: str = DEFAULT_RULE, min_words: int = 1) -> pd.DataFrame:
    """A row for whole texts and one for the rule, and the calibration error over all prefixes."""
    rows = [{"rule": "full", **scores(run, "full")}, {"rule": rule, **scores(run, rule, min_words)}]
    return pd.DataFrame(rows).assign(ece=ece(run.trace.confidence, run.correct))


def confusion_table(run: Run, rule: str = "full", min_words: int = 1) -> pd.DataFrame:
    """Gold labels down, answers across."""
    matrix, _ = _matrix(run, rule, min_words)
    return pd.DataFrame(matrix, pd.Index(run.labels, name="gold"), [*run.labels, UND])


def trained_on(run: Run) -> str:
    """What the run's model learned from, and whether the run is a sample."""
    about = run.provenance
    settings, text = about.get("settings", {}), str(about.get("trained_on"))
    if settings.get("scorer") in ("rnn", "transformer"):
        text += f", for {settings.get('epochs')} epochs in batches of {settings.get('batch_size')}"
    if settings.get("max_texts"):
        text += f", on a seeded sample of {settings['max_texts']} texts"
    if sample := about.get("sample"):
        text += f". Scored on a seeded sample: {len(run.trace):,} of {sample.get('of_texts')} texts"
    return text + "."


def table_2_row(run: Run, corpus: str) -> dict[str, object]:
    """Our columns of table 2. Only ``short``, the paper's best rule, is counted as published."""
    early = scores(run)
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

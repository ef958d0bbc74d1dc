"""From a guesser and labelled texts to a run."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..base.arrays import Array
from ..base.inputs import as_labels, as_texts, batches, digest, gold_columns
from ..base.progress import Progress, quiet
from ..base.workers import Workers
from ..errors import EarlyGuessError
from ..fitting.splitting import group_numbers
from ..rules.trace import Trace
from ..runs.run import Run, as_stored
from ..runs.sampling import Sampling
from .guesser import Guesser

_TEXTS_A_STEP = 1000  # so that progress shows with a slow scorer


def make_run(guesser: Guesser, trace: Trace, gold: Array, groups: Array | None) -> Run:
    card = guesser.card
    provenance = {
        "guesser": card.name,
        "title": card.title,
        "label_names": card.label_names,
        "trained_on": card.data.get("trained_on"),
        "training_sha256": card.data.get("sha256"),
        "settings": card.settings,
    }
    return Run(as_stored(trace), gold, guesser.thresholds, provenance, groups)


def evaluate(
    guesser: Guesser,
    texts: Iterable[str],
    labels: Iterable[Any],
    *,
    groups: Iterable[Any] | None = None,
    workers: Workers | None = None,
    progress: Progress = quiet,
) -> Run:
    """Score every prefix of some labelled texts.

    With ``groups``, a speaker or source for each text, the run's intervals resample those.
    """
    source = as_texts(texts)
    speakers = None if groups is None else group_numbers(as_labels(groups, len(source), "groups"))
    gold = gold_columns(as_labels(labels, len(source)), guesser.labels)
    if not any(map(str.split, source)):
        raise EarlyGuessError("Evaluating needs texts with words in them, and there are none.")
    traces, done = [], 0
    for trace in (workers or Workers(1)).map(
        type(guesser).trace, guesser, batches(source, _TEXTS_A_STEP)
    ):
        traces.append(trace)
        done += len(trace)
        progress("Scoring every prefix", done / len(source))
    run = make_run(guesser, Trace.join(traces), gold, speakers)
    return run.noting(split="test", texts_sha256=digest(source))


def evaluate_sample(
    guesser: Guesser, texts: Sequence[str], labels: Sequence[str], words: int, progress: Progress
) -> Run:
    """``evaluate(...).sample(words)``, without scoring the texts that it leaves out."""
    sampling = Sampling(words, seed=0, of_texts=len(texts))
    chosen = sampling.among_texts(texts)
    rows = [texts[text] for text in chosen], [labels[text] for text in chosen]
    run = evaluate(guesser, *rows, progress=progress)
    return run.noting(texts_sha256=digest(texts)).drawn_by(sampling)

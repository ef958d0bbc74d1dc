"""A search over settings that shows its progress, spreads over workers, and resumes."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...base.inputs import as_labels, as_texts, digest, gold_columns
from ...base.progress import Progress, quiet
from ...base.workers import Workers
from ...errors import EarlyGuessError
from ...fitting.splitting import deal, group_numbers
from ...scorer import read_settings, scorer_class
from ...scorer.presets import SVM_PRESETS
from ...scorer.svm import scorer as svm
from ...storage.destination import check_destination
from ...storage.files import PathLike, write_atomically
from ..preparing import Labelled, check_labels
from .spaces import SPACES, Space, candidates
from .trials import Job, Trial, run_trial

Search = dict[str, Any]
"""As saved: ``scorer``, ``method``, ``trials`` (each with its settings and scores) and ``best``."""


def tune(
    texts: Iterable[str],
    labels: Iterable[Any],
    *,
    scorer: str = "svm",
    space: Space | Sequence[Mapping[str, Any]] | None = None,
    trials: int | None = 40,
    folds: int = 5,
    dev: Labelled | None = None,
    groups: Iterable[Any] | None = None,
    profile: str | None = None,
    seed: int = 0,
    after: Sequence[int] = (),
    out: PathLike | None = None,
    overwrite: bool = False,
    workers: Workers | None = None,
    progress: Progress = quiet,
) -> Search:
    """Find the settings with the best whole-text macro F1.

    ``space`` maps settings to their values, or lists the settings to try. ``trials=None`` tries the
    whole grid. With ``out``, each finished trial is saved there, and the same call resumes.
    """
    profile = profile or scorer_class(scorer).profile
    space = SPACES[scorer] if space is None else space
    points = (
        candidates(space, trials, seed) if isinstance(space, Mapping) else list(map(dict, space))
    )
    source, gold, fold_of = _folded(texts, labels, dev, groups, folds, seed)
    longest = (0, 0)
    if scorer == "svm":
        each = [read_settings(svm.Settings, point, SVM_PRESETS) for point in points]
        longest = max(s.c_ngmax for s in each), max(s.w_ngmax for s in each)
    about = json.dumps(
        [scorer, points, profile, seed, list(after), gold.tolist(), fold_of.tolist()]
    )
    job = Job(
        digest([about, *source]),
        scorer,
        source,
        gold,
        fold_of,
        profile,
        seed,
        longest,
        tuple(after),
    )

    fold_count = int(fold_of.max()) + 1
    search: Search = {
        "job": job.identity,
        "scorer": scorer,
        "method": f"{fold_count}-fold" if dev is None else "dev",
        "profile": profile,
        "seed": seed,
        "best": None,
        "trials": [{"settings": point, "folds": [None] * fold_count} for point in points],
    }
    path = Path(out).expanduser() if out else None
    if path:
        search = _resumed(path, job, overwrite) or search
    # Fold by fold, so that a worker extracts each fold's features once.
    waiting = [
        Trial(fold, place, trial["settings"])
        for fold in range(fold_count)
        for place, trial in enumerate(search["trials"])
        if trial["folds"][fold] is None
    ]
    total = fold_count * len(points)
    results = (workers or Workers()).map(run_trial, job, waiting, processes=True)
    for done, (trial, figures) in enumerate(
        zip(waiting, results, strict=True), total - len(waiting) + 1
    ):
        entry = search["trials"][trial.place]
        entry["folds"][trial.fold] = figures
        if None not in entry["folds"]:
            entry |= {
                name: round(float(np.mean([f[name] for f in entry["folds"]])), 6)
                for name in figures
            }
        if done == total:
            best = max(search["trials"], key=lambda each: each["f1"])
            search["best"] = {name: value for name, value in best.items() if name != "folds"}
        if path:
            write_atomically(path, json.dumps(search).encode() + b"\n")
        progress(f"Trial {done:,} of {total:,}", done / total)
    return search


def best_settings(path: PathLike) -> dict[str, Any]:
    """The keywords of ``train`` that a finished search found."""
    try:
        search = json.loads(Path(path).read_bytes())
        if search["best"] is None:
            raise EarlyGuessError(f"The search in {path} is not finished: run it again to resume.")
        return {name: search[name] for name in ("scorer", "profile")} | {
            "settings": dict(search["best"]["settings"])
        }
    except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError):
        raise EarlyGuessError(f"{path} is not the result of a search.") from None


def _resumed(path: Path, job: Job, overwrite: bool) -> Search | None:
    try:
        saved: Search = json.loads(path.read_bytes())
        if saved["job"] == job.identity and not overwrite:
            return saved
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        pass
    check_destination(path, "search", overwrite=overwrite)
    return None


def _folded(
    texts: Iterable[str],
    labels: Iterable[Any],
    dev: Labelled | None,
    groups: Iterable[Any] | None,
    folds: int,
    seed: int,
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The texts that have a word, their gold columns, and the fold that holds each out."""
    source = as_texts(texts)
    names = as_labels(labels, len(source))
    classes = check_labels(names)
    if dev is None:
        if not 2 <= folds <= 100:
            raise EarlyGuessError(f"A search needs 2 to 100 folds, not {folds}.")
        together = source if groups is None else as_labels(groups, len(source), "groups")
        fold_of = deal(gold_columns(names, classes), group_numbers(together), folds, seed)
    else:
        held = as_texts(dev[0])
        fold_of = np.repeat([-1, 0], [len(source), len(held)])
        source, names = source + held, names + as_labels(dev[1], len(held), "dev labels")
    kept = np.flatnonzero([bool(text.split()) for text in source])
    if len(np.unique(fold_of[kept][fold_of[kept] >= 0])) < (folds if dev is None else 1):
        raise EarlyGuessError("There are too few different texts, or groups, to fill every fold.")
    return [source[text] for text in kept], gold_columns(names, classes)[kept], fold_of[kept]

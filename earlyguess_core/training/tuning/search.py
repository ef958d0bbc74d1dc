"""A search over settings that shows its progress, spreads over workers, and resumes."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...base.inputs import as_plain, digest
from ...base.progress import Progress, quiet
from ...base.workers import Workers
from ...errors import EarlyGuessError
from ...scorer import read_settings, scorer_class
from ...scorer.presets import SVM_PRESETS
from ...scorer.svm import scorer as svm
from ...storage.destination import check_destination
from ...storage.files import PathLike, write_atomically
from ..preparing import Labelled, prepare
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
    points = [
        {name: as_plain(value) for name, value in point.items()}
        for point in (candidates(space, trials, seed) if isinstance(space, Mapping) else space)
    ]
    if dev is None and not 2 <= folds <= 100:
        raise EarlyGuessError(f"A search needs 2 to 100 folds, not {folds}.")
    examples = prepare(
        texts, labels, dev=dev, groups=groups, profile=profile, seed=seed, folds=folds
    ).examples
    scored = np.unique(examples.folds[~examples.unscored & (examples.is_dev | (dev is None))])
    scored = scored[scored >= 0].tolist()
    if dev is None and len(scored) < folds:
        raise EarlyGuessError("There are too few different texts, or groups, to fill every fold.")
    longest = (0, 0)
    if scorer == "svm":
        each = [read_settings(svm.Settings, point, SVM_PRESETS) for point in points]
        longest = max(s.c_ngmax for s in each), max(s.w_ngmax for s in each)
    split = [examples.gold.tolist(), examples.folds.tolist()]
    about = json.dumps([scorer, points, profile, int(seed), list(map(int, after)), *split])
    identity = digest([about, *examples.fragments.source])
    job = Job(identity, scorer, examples, tuple(scored), longest, tuple(after))

    fold_count = len(scored)
    search: Search = {
        "job": job.identity,
        "scorer": scorer,
        "method": f"{fold_count}-fold" if dev is None else "dev",
        "profile": profile,
        "seed": int(seed),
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
    except json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError:
        raise EarlyGuessError(f"{path} is not the result of a search.") from None


def _resumed(path: Path, job: Job, overwrite: bool) -> Search | None:
    try:
        saved: Search = json.loads(path.read_bytes())
        if saved["job"] == job.identity and not overwrite:
            return saved
    except FileNotFoundError, ValueError, KeyError, TypeError:
        pass
    check_destination(path, "search", overwrite=overwrite)
    return None

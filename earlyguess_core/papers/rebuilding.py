"""Training a recipe on its corpus, and writing the shipped guessers and runs."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..analysis.markers import write_markers
from ..base.progress import Progress, quiet
from ..errors import EarlyGuessError
from ..guesser.evaluating import evaluate, evaluate_sample
from ..guesser.guesser import Guesser
from ..runs.run import Run, blended, member_logs
from ..runs.shipped import SPLITS, open_run, run_path
from ..scorer.ensemble import fit_weights
from ..storage.destination import check_destination
from ..training.settling import Trained, settle
from ..training.train import train_with_run
from . import all_families, corpora
from .neighbours import neighbours
from .recipes import ENSEMBLES, GUESSERS, recipe

# Runs are cut to a seeded sample of about this many words, to keep them all within 25 MB.
_DEV_WORDS = 60_000
_SAMPLED_WORDS = {
    "dsl": {"dev": 30_000, "test": 70_000},
    "swiss": {"dev": 25_000, "test": 60_000},
    "arabic": {"dev": 20_000, "test": 30_000},
    "spanish": {"dev": 30_000, "test": 80_000},
}


class Rebuilt(NamedTuple):
    test: Run
    trained: Trained | None  # an ensemble's run is only derived


def recipe_options(
    corpus: str, name: str, training: corpora.Split, dev: corpora.Split | None
) -> dict[str, Any]:
    """Every keyword of ``train``. A recipe's mix may put other texts in place of these."""
    options = {**training._asdict(), "dev": dev, **recipe(corpus, name)}
    options |= options.pop("mix", dict)()
    # An ensemble's members, some trained on a GPU, must all hold out the same texts.
    options["strict_split"] = corpus not in ENSEMBLES
    return options | neighbours(corpus) if name == "ngram" else options


def train_recipe(
    corpus: str,
    name: str,
    *,
    settings: Mapping[str, Any] | None = None,
    ili_dev_only: bool = False,
    progress: Progress = quiet,
) -> Trained:
    """A recipe's guesser and its dev run. ``settings`` are laid over the recipe's."""
    data = corpora.training_data(corpus, ili_dev_only=ili_dev_only)
    return _train(corpus, name, recipe_options(corpus, name, *data), settings, progress)


def _train(
    corpus: str,
    name: str,
    options: dict[str, Any],
    settings: Mapping[str, Any] | None,
    progress: Progress,
) -> Trained:
    about = corpora.known(corpus)
    options = options | {"settings": {**options.get("settings", {}), **(settings or {})}}
    title = GUESSERS.get((corpus, name), f"{corpus}-{name}")
    guesser, run, texts = train_with_run(name=title, progress=progress, **options)
    data = {**guesser.card.data, "corpus": corpus, "credit": about.credit, "licence": about.licence}
    trained_on = run.provenance["trained_on"]
    if options["dev"] is None:
        file = "its dev file only" if corpus == "ili" else "train"
        trained_on = f"four fifths of {file}"
        data["trained_on"] = file if data["trained_on"] == "all its texts" else trained_on
    card = replace(
        guesser.card, title=about.title, label_names=about.label_names, data=data, notes=()
    )
    names = {"title": about.title, "label_names": about.label_names}
    run = run.noting(corpus=corpus, trained_on=trained_on, **names)
    # Its runs are shipped as files of their own.
    return Trained(replace(guesser, card=card, held_out=None), run, texts)


def rebuild(
    corpus: str,
    name: str,
    models: Path,
    *,
    overwrite: bool,
    settings: Mapping[str, Any] | None = None,
    test_words: int | None = None,
    progress: Progress = quiet,
) -> Rebuilt:
    """Write a recipe's two runs under ``models``, and its guesser if one is shipped.

    With ``test_words``, a slow model scores only a seeded sample of the test texts.
    """
    paths = {split: run_path(corpus, name, split, models) for split in SPLITS}
    guesser_path = [models / GUESSERS[corpus, name]] if (corpus, name) in GUESSERS else []
    for path in (*paths.values(), *guesser_path):
        check_destination(path, "guesser" if path in guesser_path else "run", overwrite=overwrite)
    if name == "ensemble" and corpus in ENSEMBLES:
        runs = _ensemble_runs(corpus, models)
        for split, run in runs.items():
            hollow = replace(run.trace, scores=np.zeros_like(run.trace.scores))
            replace(run, trace=hollow).save(paths[split], overwrite=overwrite)
        return Rebuilt(runs["test"], None)
    test = corpora.read(corpus, "test")
    # The shipped ILI figures are those of its dev file, whether or not the training file is here.
    options = recipe_options(corpus, name, *corpora.training_data(corpus, ili_dev_only=True))
    guesser, dev, _ = trained = _train(corpus, name, options, settings, progress)
    if test_words:
        run = evaluate_sample(guesser, test.texts, test.labels, test_words, progress)
    else:
        run = evaluate(guesser, *test, progress=progress)
    run = run.noting(corpus=corpus)
    scores = guesser.card.scores | run.headline("test")
    for path in guesser_path:
        replace(guesser, card=replace(guesser.card, scores=scores)).save(path, overwrite=overwrite)
    if name == "ngram":
        public = set().union(*options.get("lexicon", {}).values())
        write_markers(guesser, options["texts"], options["labels"], models, public)
    words = _SAMPLED_WORDS.get(corpus, {"dev": _DEV_WORDS, "test": len(run.correct)})
    dev.sample(words["dev"]).save(paths["dev"], overwrite=overwrite)
    (run if test_words else run.sample(words["test"])).save(paths["test"], overwrite=overwrite)
    return Rebuilt(run, trained)


def rebuild_any(
    models: Path, at_hand: Mapping[str, Trained], *, overwrite: bool, progress: Progress = quiet
) -> Guesser:
    """It needs its members' held-out texts, so those not ``at_hand`` are trained, and not saved."""
    check_destination(models / all_families.NAME, "guesser", overwrite=overwrite)
    members = {
        name: at_hand.get(name) or train_recipe(name, "ngram", ili_dev_only=True, progress=progress)
        for name in all_families.FAMILIES
    }
    progress("Learning the families", 0)
    guesser = all_families.train_any(members)
    guesser.save(models / all_families.NAME, overwrite=overwrite)
    return guesser


def _ensemble_runs(corpus: str, models: Path) -> dict[str, Run]:
    names = ENSEMBLES[corpus]
    members = {split: [open_run(corpus, name, split, models) for name in names] for split in SPLITS}
    if sampled := [name for name, run in zip(names, members["test"], strict=True) if run.sampling]:
        raise EarlyGuessError(
            f"An ensemble needs every test text, but {', '.join(sampled)} scored only a sample. "
            "Rebuild that without --test-words."
        )
    first = members["dev"][0]
    weights = fit_weights(member_logs(members["dev"]), first.trace.offsets, first.gold_columns)
    settings = {
        "scorer": "ensemble",
        "members": list(names),
        "weights": weights.tolist(),
        "seed": 0,
    }
    runs = {}
    for split, own in members.items():
        about = {"members": [run.fingerprint for run in own], "trained_on": "as its members"}
        runs[split] = blended(own[0].noting(guesser="ensemble", settings=settings, **about), own)
    trace, thresholds, _ = settle(runs["dev"].trace, first.gold_columns, by_length=True, seed=0)
    fitted: dict[str, Any] = {"calibrator": trace.calibrator, "stopper": trace.stopper}
    return {
        split: replace(run, trace=replace(run.trace, **fitted), thresholds=thresholds)
        for split, run in runs.items()
    }

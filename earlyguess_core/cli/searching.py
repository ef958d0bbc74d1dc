"""``earlyguess tune`` and ``study``."""

from argparse import Namespace

import pandas as pd

from ..analysis import study_tables
from ..base.workers import Workers
from ..errors import EarlyGuessError
from ..papers import corpora
from ..papers.studies import run_study
from ..scorer import scorer_class
from ..storage.bundled import bundled
from ..training import tuning
from .reading import labelled
from .terminal import progress_bar, say, show


def tune(options: Namespace) -> None:
    if bool(options.file) == bool(options.corpus):
        raise EarlyGuessError("Give a labelled file or --corpus.")
    if options.dev and options.folds:
        raise EarlyGuessError("Give --dev or --folds, not both.")
    scorer_class(options.scorer)
    groups, dev = None, labelled(options.dev, options)[:2] if options.dev else None
    if options.file:
        texts, labels, groups = labelled(options.file, options, options.group_column)
    else:
        (texts, labels), own = corpora.training_data(options.corpus)
        if own and options.folds:  # as the 2018 paper does
            texts, labels = texts + own.texts, labels + own.labels
        else:
            dev = dev or own
    space = dict(options.vary or tuning.SPACES[options.scorer])
    with progress_bar() as progress:
        search = tuning.tune(
            texts,
            labels,
            scorer=options.scorer,
            space=space | {name: [value] for name, value in options.set},
            trials=None if options.grid else options.trials,
            folds=5 if options.folds is None else options.folds,
            dev=dev,
            groups=groups,
            profile=options.profile,
            seed=options.seed,
            out=options.out,
            overwrite=options.overwrite,
            workers=Workers(options.workers, options.scheduler),
            progress=progress,
        )
    table = study_tables.trials_of(search).sort_values("f1", ascending=False, kind="stable")
    show(table if options.json else table.head(10), as_json=options.json)
    say(f"To train with the best: earlyguess train FILE --search {options.out} --out FOLDER")


def study(options: Namespace) -> None:
    folder = options.out or bundled("models", "studies")

    def table() -> pd.DataFrame:
        if options.name.endswith("surprise"):
            return study_tables.surprise(folder)[0]
        return study_tables.trials(options.name, folder)

    try:
        cached = None if options.overwrite else table()
    except EarlyGuessError:
        cached = None
    if cached is None:
        workers = Workers(options.workers, options.scheduler)
        with progress_bar() as progress:
            run_study(
                options.name,
                folder,
                overwrite=options.overwrite,
                workers=workers,
                progress=progress,
            )
    show(table(), as_json=options.json)

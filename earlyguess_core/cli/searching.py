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
from .reading import FILE_OPTIONS, Files
from .saved import check_out
from .terminal import progress_bar, say, show
from .usage import UsageError, refuse


def tune(options: Namespace) -> None:
    if bool(options.file) == bool(options.corpus):
        raise EarlyGuessError("Give a labelled file or --corpus.")
    _check_search(options)
    check_out(options, "search", resumes=True)
    files, groups, own = Files(options), None, None
    if options.file:
        texts, labels, groups = files.labelled(options.file, speakers=not options.dev)
    else:
        (texts, labels), own = corpora.training_data(options.corpus)
        if own and options.folds is not None:  # as the 2018 paper does
            texts, labels, own = texts + own.texts, labels + own.labels, None
    dev = files.labelled(options.dev, known=sorted(set(labels)))[:2] if options.dev else own
    files.check_options()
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


def _check_search(options: Namespace) -> None:
    scorer_class(options.scorer)
    if options.dev:
        refuse(options, "folds group_column no_groups", "with --dev")
    if options.corpus:
        refuse(options, "group_column no_groups", "with --corpus")
    if not options.file and not options.dev:
        refuse(options, FILE_OPTIONS, "without a file")
    if options.grid:
        refuse(options, "trials", "with --grid")
    if both := dict(options.set).keys() & dict(options.vary):
        raise UsageError(f"{min(both)} is in both --set and --vary.")


def study(options: Namespace) -> None:
    folder = options.out or bundled("models", "studies")

    if options.name.endswith("surprise"):
        refuse(options, "workers scheduler", "on this study")

    def table() -> pd.DataFrame:
        if options.name.endswith("surprise"):
            return study_tables.surprise(folder)[0]
        return study_tables.trials(options.name, folder)

    try:
        cached = None if options.overwrite else table()
    except EarlyGuessError:
        cached = None
    if cached is not None:
        refuse(options, "workers scheduler", "on a cached study; --overwrite runs it again")
    else:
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

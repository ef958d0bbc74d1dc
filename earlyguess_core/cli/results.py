"""``earlyguess evaluate`` and ``report``."""

from argparse import Namespace

import pandas as pd

from ..analysis import calibration, curves, overview, rule_tables, upper_bound
from ..analysis.published import paper_min_words
from ..base.progress import Progress
from ..base.workers import Workers
from ..errors import EarlyGuessError
from ..guesser import evaluating
from ..guesser.guesser import load
from ..papers import corpora
from ..papers.rebuilding import train_recipe
from ..rules.rule import Rule
from ..runs import run as runs
from ..runs.shipped import load_run
from ..storage.files import check_free
from .reading import labelled
from .terminal import progress_bar, say, show


def evaluate(options: Namespace) -> None:
    if options.out:
        check_free(options.out, overwrite=options.overwrite)
    Rule.parse(options.rule, options.min_words, {"learned": 0, "confidence": 1})  # before long work
    with progress_bar() as progress:
        run = _run(options, progress)
    if options.out:
        run.save(options.out, overwrite=options.overwrite)
        say(f"Saved the run to {options.out}.")
    _show_sizes(run)
    show(overview.summary(run, options.rule, options.min_words), as_json=options.json)


def _run(options: Namespace, progress: Progress) -> runs.Run:
    workers = Workers(options.workers, options.scheduler)
    if options.model and options.scorer or options.file and options.corpus:
        raise EarlyGuessError(
            "Give --model or --scorer, and a file or --corpus; not both of either."
        )
    if options.scorer and options.corpus:
        recipe = options.corpus, options.scorer
        guesser, dev, _ = train_recipe(*recipe, settings=dict(options.set), progress=progress)
        if options.split == "dev":
            return dev
    elif options.model or options.corpus:
        guesser = load(options.model or options.corpus)
    else:
        raise EarlyGuessError("Give --model and a labelled file, or --corpus.")
    if options.file:
        texts, labels, _ = labelled(options.file, options)
        return evaluating.evaluate(guesser, texts, labels, workers=workers, progress=progress)
    own = guesser.card.data.get("corpus")
    if not (corpus := options.corpus or own):
        raise EarlyGuessError("Give a labelled file to evaluate this guesser on.")
    if options.split == "dev" and corpus == own:
        raise EarlyGuessError(
            f"This guesser trained on the dev texts of {corpus}. For a run of a model that did "
            f"not, use: earlyguess evaluate --corpus {corpus} --scorer ngram --split dev"
        )
    split = corpora.read(str(corpus), options.split)
    run = evaluating.evaluate(guesser, *split, workers=workers, progress=progress)
    return run.noting(corpus=corpus, split=options.split)


def _show_sizes(run: runs.Run) -> None:
    sizes = overview.sizes(run)
    say(
        f"{sizes['texts']:,} texts, {sizes['fragments']:,} prefixes. Trained on: "
        f"{run.provenance.get('trained_on')}."
    )


def report(options: Namespace) -> None:
    if options.run in corpora.CORPORA:
        run = load_run(options.run, options.name or "ngram", split=options.split)
    else:
        run = load_run(options.run)
    rule, min_words = options.rule, options.min_words or 1
    tables = {
        "summary": lambda: overview.summary(run, rule, min_words),
        "confusion": lambda: overview.confusion_table(run, rule, min_words).reset_index(),
        "curves": lambda: curves.by_length(run),
        "rules": lambda: rule_tables.rule_table(
            run,
            options.min_words or paper_min_words(run.provenance.get("corpus")),
            published=options.published,
        ),
        "upper-bound": lambda: pd.DataFrame([upper_bound.bounds(run)]),
        "calibration": lambda: pd.DataFrame([calibration.errors(run)]),
    }
    _show_sizes(run)
    show(tables[options.table](), as_json=options.json)

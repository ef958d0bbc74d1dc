"""``earlyguess evaluate`` and ``report``."""

from argparse import Namespace
from pathlib import Path

import pandas as pd

from ..analysis import calibration, curves, overview, rule_tables, upper_bound
from ..analysis.published import paper_min_words
from ..base.progress import Progress
from ..base.workers import Workers
from ..errors import EarlyGuessError
from ..guesser import evaluating
from ..guesser.loading import load
from ..papers import corpora
from ..papers.rebuilding import train_recipe
from ..rules.rule import PAPER_RULES, Rule
from ..runs import run as runs
from ..runs.shipped import load_run
from ..storage.bundled import bundled
from ..storage.destination import kind_at
from .reading import FILE_OPTIONS, Files
from .saved import check_out, check_unambiguous, model
from .terminal import progress_bar, say, show
from .usage import UsageError, refuse

# Of the options that say how to count, those that each table of a report does not take.
_NOT_TAKEN = {
    "labels": "published",
    "confusion": "published",
    "curves": "rule min_words published",
    "upper-bound": "rule min_words published",
    "calibration": "rule min_words published",
}


def evaluate(options: Namespace) -> None:
    if options.file:
        refuse(options, "split", "with a file")
    else:
        refuse(options, f"{FILE_OPTIONS} group_column no_groups", "without a file")
    if not options.scorer:
        refuse(options, "set", "without --scorer")
    elif options.split == "dev":
        refuse(options, "workers scheduler", "on dev texts that training scores")
    check_out(options, "run")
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
        guesser = model(options) if options.model else load(options.corpus)
    else:
        raise EarlyGuessError("Give --model and a labelled file, or --corpus.")
    if options.file:
        files = Files(options)
        texts, labels, groups = files.labelled(options.file, speakers=True, known=guesser.labels)
        files.check_options()
        return evaluating.evaluate(
            guesser, texts, labels, groups=groups, workers=workers, progress=progress
        )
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
        f"{overview.trained_on(run)}"
    )
    if run.caveat:
        say(run.caveat)


def _reported(options: Namespace) -> runs.Run:
    if options.run in corpora.CORPORA:
        if not options.name:
            shipped = bundled("models", "runs", options.run)
            check_unambiguous(options.run, "run", shipped, f"{options.run} ngram")
        return load_run(options.run, options.name or "ngram", split=options.split)
    refuse(options, "split", "on a saved run")
    if options.name:
        raise UsageError(f"{options.name} names a shipped run, but {options.run} is no corpus.")
    if kind_at(Path(options.run)) != "guesser":
        return load_run(options.run)
    if run := load(Path(options.run)).held_out:
        return run
    raise EarlyGuessError(f"{options.run} has no held-out run. Make a run with `evaluate --out`.")


def report(options: Namespace) -> None:
    refuse(options, _NOT_TAKEN.get(options.table, ""), f"on the {options.table} table")
    run, rule, min_words = _reported(options), options.rule, options.min_words

    def rules() -> pd.DataFrame:
        usual = paper_min_words(run.provenance.get("corpus"))
        return rule_tables.rule_table(
            run,
            min_words if "min_words" in options.given else usual,
            published=options.published,
            rules=[rule] if "rule" in options.given else PAPER_RULES,
        )

    def summary() -> pd.DataFrame:
        if options.published:
            return rule_tables.rule_table(run, min_words, published=True, rules=["full", rule])
        return overview.summary(run, rule, min_words)

    tables = {
        "summary": summary,
        "labels": lambda: overview.by_label(run, rule, min_words).reset_index(),
        "confusion": lambda: overview.confusion_table(run, rule, min_words).reset_index(),
        "curves": lambda: curves.by_length(run),
        "rules": rules,
        "upper-bound": lambda: pd.DataFrame([upper_bound.bounds(run)]),
        "calibration": lambda: pd.DataFrame([calibration.errors(run)]),
    }
    _show_sizes(run)
    if options.published:
        say("Counted as published: over all texts, with words read over right answers only.")
    show(tables[options.table](), as_json=options.json)

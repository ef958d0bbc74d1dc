"""``earlyguess data fetch`` and ``rebuild``."""

from argparse import Namespace
from pathlib import Path

from ..errors import EarlyGuessError, MissingModel
from ..papers import fetching
from ..papers.corpora import CORPORA, DATA_SETS, data_folder, known
from ..storage.bundled import bundled
from .terminal import progress_bar, say
from .usage import refuse
lazy from ..papers import all_families, rebuilding
lazy from ..papers.recipes import PAPER_MODELS
lazy from ..training.settling import Trained


def fetch(options: Namespace) -> None:
    for name in [known(name, DATA_SETS).name for name in options.corpora or DATA_SETS]:
        with progress_bar() as progress:
            fetched = fetching.fetch(name, progress=progress)
        state = f"{len(fetched)} files downloaded" if fetched else "already here"
        say(f"{name}: {state}. {DATA_SETS[name].credit}; {DATA_SETS[name].licence}.")
    say(f"The corpora are in {data_folder()}.")


def rebuild(options: Namespace) -> None:
    if options.run == ["ensemble"]:
        refuse(options, "set test_words", "on an ensemble, which only weighs its members' runs")
    names = [name for name in options.corpora if name != all_families.NAME]
    if all_families.NAME in options.corpora:
        refuse(options, "run set test_words", "on any, which is made of the other guessers")
    models, missing, members = options.out or bundled("models"), [], {}
    for corpus in [known(name).name for name in names] if options.corpora else CORPORA:
        for asked in options.run or ["ngram"]:
            for name in PAPER_MODELS.get(corpus, ()) if asked == "table-2" else [asked]:
                try:
                    trained = _rebuild_run(corpus, name, models, options)
                    if trained and name == "ngram" and corpus in all_families.FAMILIES:
                        members[corpus] = trained
                except MissingModel as error:
                    if asked != "table-2":
                        raise
                    say(f"{corpus} {name}: {error}")
                    missing.append(f"{corpus} {name}")
    if all_families.NAME in options.corpora or not (options.corpora or options.run or options.set):
        with progress_bar() as progress:
            guesser = rebuilding.rebuild_any(
                models, members, overwrite=options.overwrite, progress=progress
            )
        print(f"any: {len(guesser.labels)} labels")
    if missing:
        raise EarlyGuessError(f"These models could not be had: {', '.join(missing)}.")


def _rebuild_run(corpus: str, name: str, models: Path, options: Namespace) -> Trained | None:
    with progress_bar() as progress:
        run, trained = rebuilding.rebuild(
            corpus,
            name,
            models,
            overwrite=options.overwrite,
            settings=dict(options.set),
            test_words=options.test_words,
            progress=progress,
        )
    print(f"{corpus} {name}: {run.outcome('full').accuracy:.1%} on whole test texts")
    return trained

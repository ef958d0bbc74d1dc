"""``earlyguess data fetch`` and ``rebuild``."""

from argparse import Namespace

from ..papers import fetching
from ..papers.corpora import CORPORA, DATA_SETS, Corpus, data_folder, known
from ..storage.bundled import bundled
from .terminal import progress_bar, say
from .usage import refuse


def _corpora(options: Namespace, among: dict[str, Corpus] = CORPORA) -> list[str]:
    return [known(name, among).name for name in options.corpora or among]


def fetch(options: Namespace) -> None:
    for name in _corpora(options, DATA_SETS):
        with progress_bar() as progress:
            fetched = fetching.fetch(name, progress=progress)
        state = f"{len(fetched)} files downloaded" if fetched else "already here"
        say(f"{name}: {state}. {DATA_SETS[name].credit}; {DATA_SETS[name].licence}.")
    say(f"The corpora are in {data_folder()}.")


def rebuild(options: Namespace) -> None:
    from ..analysis.overview import scores
    from ..papers import rebuilding
    from ..papers.recipes import PAPER_MODELS

    if options.run == ["ensemble"]:
        refuse(options, "set", "on an ensemble, which only weighs its members' runs")
    models, settings = options.out or bundled("models"), dict(options.set)
    for corpus in _corpora(options):
        for asked in options.run or ["ngram"]:
            for name in PAPER_MODELS.get(corpus, ()) if asked == "table-2" else [asked]:
                with progress_bar() as progress:
                    run = rebuilding.rebuild(
                        corpus,
                        name,
                        models,
                        overwrite=options.overwrite,
                        settings=settings,
                        progress=progress,
                    )
                print(f"{corpus} {name}: {scores(run, 'full')['accuracy']:.1%} on whole test texts")

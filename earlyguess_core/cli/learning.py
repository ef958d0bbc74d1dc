"""``earlyguess train``, ``calibrate`` and ``adapt``: each saves a new guesser."""

import warnings
from argparse import Namespace
from typing import Any

from ..analysis.overview import summary
from ..errors import EarlyGuessError, EarlyGuessWarning
from ..guesser.guesser import load
from ..storage.files import check_free
from ..training.train import train_with_run
from .reading import labelled, texts_of
from .terminal import progress_bar, say, show


def train(options: Namespace) -> None:
    check_free(options.out, overwrite=options.overwrite)
    chosen: dict[str, Any] = {"scorer": "ngram", "settings": {}}
    if options.search:
        from ..training.tuning import best_settings

        chosen = best_settings(options.search)
    chosen["settings"] |= dict(options.set)
    chosen |= {name: value for name in ("scorer", "profile") if (value := getattr(options, name))}
    texts, labels, groups = labelled(options.file, options, options.group_column)
    dev = labelled(options.dev, options)[:2] if options.dev else None
    name = options.out.resolve().stem
    with progress_bar() as progress:
        guesser, run, _ = train_with_run(
            texts,
            labels,
            dev=dev,
            groups=groups,
            seed=options.seed,
            name=name,
            progress=progress,
            **chosen,
        )
    guesser.save(options.out, overwrite=options.overwrite)
    for note in guesser.card.notes:
        say(f"Note: {note}")
    say(
        f"Trained on {len(texts):,} texts in {len(guesser.labels)} labels, and saved to "
        f"{options.out}."
    )
    say(f"On {len(run.trace):,} held-out texts:")
    show(summary(run), as_json=options.json)


def calibrate(options: Namespace) -> None:
    check_free(options.out, overwrite=options.overwrite)
    guesser = load(options.model)
    goals = {name: getattr(options, name) for name in ("max_change", "mean_words", "max_loss")}
    if options.max_loss is None:
        texts = texts_of(options.file, options)
    else:
        texts, goals["labels"], _ = labelled(options.file, options)
    guesser = guesser.calibrate(texts, **goals)
    guesser.save(options.out, overwrite=options.overwrite)
    level = next(
        each for each in guesser.card.levels if each.threshold == guesser.thresholds["learned"]
    )
    print(guesser.promise)
    print(
        f"On those it reads {level.mean_words:.2f} words on average and changes "
        f"{level.changed:.1%} of answers."
    )
    say(f"Saved to {options.out}.")


def adapt(options: Namespace) -> None:
    check_free(options.out, overwrite=options.overwrite)
    guesser, texts = load(options.model), texts_of(options.file, options)
    with (
        progress_bar() as progress,
        warnings.catch_warnings(action="error", category=EarlyGuessWarning),
    ):
        try:
            adapted = guesser.adapt(texts, progress=progress)
        except EarlyGuessWarning as reason:
            raise EarlyGuessError(f"{reason} Nothing was saved.") from None
    adapted.save(options.out, overwrite=options.overwrite)
    say(f"Adapted to {adapted.card.data['adapted_on_texts']:,} texts, and saved to {options.out}.")
    if guesser.promise:
        say("Its promise no longer holds. Calibrate it again, on other texts than these.")

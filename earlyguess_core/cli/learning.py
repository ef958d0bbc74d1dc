"""``earlyguess train``, ``calibrate`` and ``adapt``: each saves a new guesser."""

import warnings
from argparse import Namespace
from typing import Any

import pandas as pd

from ..analysis.changes import before_and_after
from ..analysis.overview import summary
from ..errors import EarlyGuessError, EarlyGuessWarning
from ..guesser.guesser import Guesser
from ..storage.bundled import shipped_guessers
from ..training.train import train_with_run
from .reading import LABEL_OPTIONS, Files
from .saved import check_out, model
from .terminal import printable, progress_bar, say, show
from .usage import refuse
lazy from ..training.tuning import best_settings


def train(options: Namespace) -> None:
    check_out(options, "guesser")
    chosen: dict[str, Any] = {"scorer": "ngram", "settings": {}}
    if options.search:
        chosen = best_settings(options.search)
    chosen["settings"] |= dict(options.set)
    chosen |= {name: value for name in ("scorer", "profile") if (value := getattr(options, name))}
    files = Files(options)
    texts, labels, groups = files.labelled(options.file, speakers=True)
    dev = files.labelled(options.dev, known=sorted(set(labels)))[:2] if options.dev else None
    others = files.texts(options.others, is_extra=True) if options.others else []
    ignore = files.texts(options.ignore, is_extra=True) if options.ignore else []
    files.check_options()
    name = options.out.resolve().stem
    with progress_bar() as progress:
        guesser, run, _ = train_with_run(
            texts,
            labels,
            dev=dev,
            groups=groups,
            others=others,
            ignore=ignore,
            class_weight=options.class_weight,
            seed=options.seed,
            name=name,
            progress=progress,
            **chosen,
        )
    for note in guesser.card.notes:
        say(f"Note: {note}")
    say(f"Trained on {len(texts):,} texts in {len(guesser.labels)} labels.")
    _save(guesser, options)
    say(f"On {len(run.trace):,} held-out texts: {run.caveat}".strip())
    show(summary(run), as_json=options.json)


def calibrate(options: Namespace) -> None:
    check_out(options, "guesser")
    guesser, files = model(options), Files(options)
    goals = {name: getattr(options, name) for name in ("max_change", "mean_words", "max_loss")}
    if options.max_loss is None:
        refuse(options, LABEL_OPTIONS, "without --max-loss")
        texts = files.texts(options.file)
    else:
        texts, goals["labels"], _ = files.labelled(options.file, known=guesser.labels)
    files.check_options()
    with progress_bar() as progress:
        guesser = guesser.calibrate(texts, **goals, adapt=options.adapt, progress=progress)
    _save(guesser, options)
    _show_change(guesser)


def adapt(options: Namespace) -> None:
    check_out(options, "guesser")
    guesser, files = model(options), Files(options)
    texts = files.texts(options.file)
    files.check_options()
    with (
        progress_bar() as progress,
        warnings.catch_warnings(action="error", category=EarlyGuessWarning),
    ):
        try:
            adapted = guesser.adapt(texts, progress=progress)
        except EarlyGuessWarning as reason:
            raise EarlyGuessError(f"{reason} Nothing was saved.") from None
    say(f"Adapted to {adapted.card.data['adapted_on_texts']:,} texts.")
    _save(adapted, options)
    _show_change(adapted)
    if guesser.promise:
        say("Its promise no longer holds. `calibrate --adapt` adapts and gives a new one.")


def _save(guesser: Guesser, options: Namespace) -> None:
    guesser.save(options.out, overwrite=options.overwrite)
    say(f"Saved to {options.out}.")
    if str(options.out) in shipped_guessers():
        say(f"Note: A shipped guesser has that name too, so write ./{options.out} for yours.")


def _show_change(guesser: Guesser) -> None:
    *figures, promise = before_and_after(guesser).itertuples(index=False)
    show(pd.DataFrame(figures), as_json=False)
    # A promise is a sentence, and too long for a cell.
    print(printable(f"Promise before: {promise.before}"))
    print(printable(f"Promise after: {promise.after}"))

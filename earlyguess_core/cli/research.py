"""``earlyguess explain``, ``markers``, ``shares``, ``keep``, ``compare`` and ``wrap``."""

import runpy
from argparse import Namespace
from pathlib import Path
from typing import Any

import pandas as pd

from .. import analysis
from ..base.workers import Workers
from ..errors import EarlyGuessError
from ..guesser.tabular import Answering, texts_in
from ..runs.run import Run
from ..runs.shipped import load_run
from ..storage.bundled import shipped_guessers
from ..tables import GUARD_NOTE, Columns
from ..tables.rows import in_batches
from .output import Style, output_to, style_of
from .reading import FILE_OPTIONS, Files, report
from .saved import check_out, model
from .terminal import progress_bar, say, show
from .usage import UsageError, refuse
lazy from ..guesser.evaluating import evaluate
lazy from ..training import wrapping


def explain(options: Namespace) -> None:
    table = model(options).explain(" ".join(options.text))
    say("What each word added to each label's log-odds. A plus made the label likelier.")
    show(table if options.json else _written(table, "{:+.2f}"), as_json=options.json)


def _written(table: pd.DataFrame, form: str) -> pd.DataFrame:
    return table.map(lambda value: form.format(value) if isinstance(value, float) else value)


def markers(options: Namespace) -> None:
    guesser, files = model(options), Files(options)
    if not options.file:
        refuse(options, f"top {FILE_OPTIONS}", "without a file")
        if options.model not in shipped_guessers():
            raise UsageError("Give a file of texts: only a shipped guesser comes with its markers.")
        show(analysis.shipped_markers(options.model), as_json=options.json)
        return
    labels = None
    if options.label_column:
        texts, labels, _ = files.labelled(options.file, known=guesser.labels)
    else:
        refuse(options, "skip_bad_labels", "without --label-column")
        texts = files.texts(options.file)
    files.check_options()
    show(guesser.markers(texts, options.top, labels=labels), as_json=options.json)


def shares(options: Namespace) -> None:
    guesser, files = model(options), Files(options)
    texts = files.texts(options.file)
    files.check_options()
    table = guesser.shares(texts)
    say("Shares of {texts:,} texts. {und:,} more are und, and left out.".format(**table.attrs))
    show(table.reset_index(), as_json=options.json)


def keep(options: Namespace) -> None:
    style = style_of(options) or Style.CSV
    if not options.out:
        refuse(options, "overwrite", "without --out")
    check_out(options, "table")
    guesser, files = model(options), Files(options)
    table, text = files.column(options.file)
    report(options.file, table.describe(Columns(text)))
    files.check_options()
    texts = table.column(text)
    kept = guesser.keep(texts, options.label, precision=options.precision)
    rows = in_batches([table.rows[place] for place in kept.index])
    answering = Answering(guesser.expecting_mix_of(texts), {"rule": "full"})
    with output_to(options.out, style, answering) as output:
        output.table(table, answering.of(rows, texts_in(text), Workers(1)), style)
    say(f"Kept {len(kept):,} texts, of about {kept.attrs['of_about']:,} in {options.label}.")
    if output.guarded:
        say(f"Note: {GUARD_NOTE}")


def compare(options: Namespace) -> None:
    runs = map(_run, (options.run, options.other))
    rules = {name: getattr(options, name) for name in ("rule", "other_rule", "min_words")}
    table = analysis.compare(*runs, **rules)
    if not options.json:
        table.loc[table.index != "early_words"] *= 100
        table = _written(table, "{:6.2f}")
        say("Accuracy and F1 are in points. The difference is the first run less the other.")
    show(table.reset_index(), as_json=options.json)


def _run(name: str) -> Run:
    """A path, or a shipped run as CORPUS/NAME."""
    corpus, slash, recipe = name.partition("/")
    is_shipped = slash and corpus in shipped_guessers() and not Path(name).exists()
    return load_run(corpus, recipe) if is_shipped else load_run(name)


def wrap(options: Namespace) -> None:
    check_out(options, "run")
    files = Files(options)
    texts, labels, _ = files.labelled(options.dev)
    test = files.labelled(options.file, speakers=True, known=sorted(set(labels)))
    files.check_options()
    classes = options.classes and options.classes.split(",")
    with progress_bar() as progress:
        guesser = wrapping.wrap(
            _classifier(options.classifier), texts, labels, classes=classes, progress=progress
        )
        run = evaluate(guesser, test.texts, test.labels, groups=test.groups, progress=progress)
    run.save(options.out, overwrite=options.overwrite)
    say(f"Saved the run to {options.out}.")
    show(analysis.summary(run), as_json=options.json)


def _classifier(given: str) -> Any:
    """FILE.py:NAME runs the user's own file. Anything else names a Hugging Face model."""
    path, _, name = given.rpartition(":")
    if given.endswith(".py"):
        raise UsageError(f"Name the model in that file too, as in {given}:model.")
    if not path.endswith(".py"):
        return given
    if name not in (names := runpy.run_path(path)):
        raise EarlyGuessError(f"{path} defines nothing called {name!r}.")
    return names[name]

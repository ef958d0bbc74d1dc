"""The command's options. Nothing heavy is imported here, so that help is instant."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..papers.corpora import CORPORA
from .api import add_options as add_service_options
from .usage import Parser, refuse

TABLES = ("summary", "labels", "confusion", "curves", "rules", "upper-bound", "calibration")


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write NAME=VALUE, not {text!r}")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value


def _values(text: str) -> tuple[str, list[Any]]:
    name, values = _setting(text)
    if isinstance(values, str):
        return name, [_setting(f"={value}")[1] for value in values.split(",")]
    return name, values if isinstance(values, list) else [values]


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"write a whole number, not {text!r}")
    return int(text)


def _expected(text: str) -> list[str] | dict[str, Any]:
    items = [item.strip() for item in text.split(",")]
    if "=" not in text:
        return items
    shares = dict(map(_setting, items))
    if len(shares) < len(items):
        raise argparse.ArgumentTypeError("give each label's share once")
    return shares


def _class_weight(text: str) -> Any:
    return _expected(text) if "=" in text else text


def _model(command: Parser, *, required: bool = True) -> None:
    about = f"a shipped guesser ({', '.join(CORPORA)}, gdi-transformer), a folder or a zip"
    command.add_argument("--model", "-m", required=required, help=about)


def _rule(command: Parser) -> None:
    about = "learned (the default), confidence[:P], fixed:N, full, or p1 p2 p3 p4 l1 l2 joined by &"
    command.add_argument("--rule", default="learned", help=about)
    command.add_argument("--min-words", type=int, default=1, metavar="N", help="read at least N")


def _guess_keywords(command: Parser) -> None:
    """Each is passed to ``Guesser.guess`` by its name, and the columns that it adds are written."""
    _rule(command)
    about = "add candidates: the fewest labels that hold the right one this often, such as 0.9"
    command.add_argument("--coverage", type=float, metavar="SHARE", help=about)
    command.add_argument("--probabilities", action="store_true", help="add each label's, as p_BE")
    command.add_argument("--max-words", type=int, metavar="N", help="decide by word N")
    command.set_defaults(keywords=("rule", "min_words", "max_words", "coverage", "probabilities"))


def _conversations(command: Parser) -> None:
    about = "the only labels that can come, as BE,LU, or their shares, as BE=3,LU=1"
    command.add_argument("--expecting", type=_expected, metavar="LABELS", help=about)
    ways = command.add_mutually_exclusive_group()
    about = "read the input as one conversation, and say after each line who is speaking now"
    ways.add_argument("--follow", action="store_true", help=about)
    about = "read the input as one finished conversation, and write a row for each turn"
    ways.add_argument("--segments", action="store_true", help=about)


def _json(command: Parser) -> None:
    command.add_argument("--json", action="store_true", help="write one JSON object per line")


def _out(command: Parser, about: str, *, required: bool = True) -> None:
    command.add_argument("--out", "-o", type=Path, required=required, metavar="PATH", help=about)
    command.add_argument("--overwrite", action="store_true", help="replace what is there")


def _reading(command: Parser, *, labels: bool) -> None:
    group = command.add_argument_group("reading files (needed only where a file is ambiguous)")
    group.add_argument("--text-column", metavar="NAME", help="a name, or a number from 1")
    if labels:
        group.add_argument("--label-column", metavar="NAME")
        about = "leave out rows with no label, several labels or an unknown one"
        group.add_argument("--skip-bad-labels", action="store_true", help=about)
    group.add_argument("--encoding", default="utf-8", help="for a file with no byte-order mark")
    group.add_argument("--delimiter", type=lambda text: "\t" if text in ("tab", r"\t") else text)
    group.add_argument("--header-row", type=_count, metavar="N", help="the header is on line N")
    for flag, value, about in (("--header", True, "a"), ("--no-header", False, "no")):
        switch: dict[str, Any] = {"dest": "header", "const": value, "default": None}
        group.add_argument(flag, action="store_true", help=f"there is {about} header", **switch)
    group.add_argument("--sheet", help="the sheet of a workbook")


def _workers(command: Parser) -> None:
    about = "local workers (default: one per core)"
    command.add_argument("--workers", type=_count, default=0, metavar="N", help=about)
    command.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler to use instead")


def _settings(command: Parser) -> None:
    about = "a setting of the scorer, such as preset=gdi; may be repeated"
    command.add_argument(
        "--set", type=_setting, action="append", default=[], metavar="NAME=VALUE", help=about
    )


def _speakers(command: Parser) -> None:
    groups = command.add_mutually_exclusive_group()
    about = "a speaker or source, whose texts stay together (default: a column that names speakers)"
    groups.add_argument("--group-column", metavar="NAME", help=about)
    groups.add_argument("--no-groups", action="store_true", help="go by text, not by speaker")


def _learning(command: Parser, scorer: str | None) -> None:
    command.add_argument(
        "--scorer", default=scorer, help="ngram, svm, rnn, transformer or ensemble"
    )
    _settings(command)
    command.add_argument(
        "--dev", type=Path, metavar="FILE", help="held-out texts, like those to come"
    )
    _speakers(command)
    command.add_argument("--profile", help="the cleaning: typed, buckwalter or raw")
    command.add_argument("--seed", type=_count, default=0)


def check_shared(options: argparse.Namespace) -> None:
    """The options that mean the same in every command."""
    if "scheduler" in options.given:
        refuse(options, "workers", "with --scheduler")
    if options.handler in ("guessing:guess", "results:evaluate") and not options.out:
        refuse(options, "overwrite", "without --out")


def _research(add: Callable[[str, str, str], Parser]) -> None:
    explain = add("explain", "research:explain", "show what each word of a text did to the odds")
    explain.add_argument("text", nargs="+", metavar="TEXT")

    markers = add("markers", "research:markers", "list the words that most mark each dialect")
    about = "default: a shipped guesser's training texts"
    markers.add_argument("file", nargs="?", type=Path, metavar="FILE", help=about)
    markers.add_argument("--top", type=_count, default=20, metavar="N", help="for each label (20)")
    _reading(markers, labels=True)

    shares = add("shares", "research:shares", "estimate how much of a file is in each dialect")
    keep = add("keep", "research:keep", "keep the texts of one dialect, at a wanted precision")
    for command in (shares, keep):
        command.add_argument("file", type=Path, metavar="FILE")
        _reading(command, labels=False)
    keep.add_argument("--label", required=True)
    keep.add_argument("--precision", type=float, default=0.9, metavar="SHARE", help="default: 0.9")
    _out(keep, "write to a .csv, .tsv, .xlsx or .jsonl file", required=False)
    for command in (explain, markers, shares, keep):
        _model(command)

    compare = add("compare", "research:compare", "test one run against another of the same texts")
    for name in ("run", "other"):
        compare.add_argument(name, help="a saved run, or a shipped one such as gdi/svm")
    _rule(compare)
    compare.add_argument("--other-rule", metavar="RULE", help="for the other run (default: --rule)")

    wrap = add("wrap", "research:wrap", "make a run of your own classifier, stopping early")
    about = "FILE.py:NAME, which runs that file, or a Hugging Face model's name or folder"
    wrap.add_argument("classifier", metavar="MODEL", help=about)
    wrap.add_argument("file", type=Path, metavar="FILE", help="labelled texts to test it on")
    about = "other labelled texts that are new to it, to calibrate on"
    wrap.add_argument("--dev", type=Path, required=True, metavar="FILE", help=about)
    wrap.add_argument("--classes", metavar="A,B", help="the labels of its columns, in order")
    _speakers(wrap)
    _out(wrap, "save the run as a folder or zip")
    _reading(wrap, labels=True)
    for command in (explain, markers, shares, keep, compare, wrap):
        _json(command)


def parser() -> Parser:
    top = Parser(prog="earlyguess", description="Name a dialect from the first few words.")
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, handler: str, about: str, under: Any = commands) -> Parser:
        command: Parser = under.add_parser(name, help=about, description=about.capitalize() + ".")
        command.set_defaults(handler=handler)
        return command

    app = add("app", "serving:app", "open the live guesser and the results pages in a browser")
    app.add_argument("guessers", nargs="*", type=Path, help="your own saved guessers, to show too")
    app.add_argument("--port", type=_count)
    app.add_argument("--address", default="localhost", help="where to listen (default: localhost)")
    app.add_argument("--no-browser", action="store_true")

    add_service_options(add("serve", "api:serve", "answer other programs over HTTP and WebSocket"))

    guess = add("guess", "guessing:guess", "guess each line of standard input or files, or a table")
    guess.add_argument("files", nargs="*", type=Path, metavar="FILE", help="- is standard input")
    _model(guess)
    _guess_keywords(guess)
    _conversations(guess)
    about = "first estimate how common each label is in these files, and answer in that light"
    guess.add_argument("--own-mix", action="store_true", help=about)
    _json(guess)
    guess.add_argument(
        "--lines", action="store_true", help="read plain lines, whatever the file's name"
    )
    _out(guess, "write to a .csv, .tsv, .xlsx or .jsonl file", required=False)
    _workers(guess)
    _reading(guess, labels=False)

    train = add("train", "learning:train", "train a guesser on a labelled file")
    train.add_argument("file", type=Path, metavar="FILE")
    _out(train, "a folder, or a name that ends in .zip")
    _learning(train, None)
    train.add_argument(
        "--search", type=Path, metavar="FILE", help="use the best settings of `tune`"
    )
    about = "texts in other languages, which the guesser is to call und"
    train.add_argument("--others", type=Path, metavar="FILE", help=about)
    about = "words that are to be no evidence, such as names and places"
    train.add_argument("--ignore", type=Path, metavar="FILE", help=about)
    about = "balanced, or weights such as BS=3,LU=2, to favour rare labels"
    train.add_argument("--class-weight", type=_class_weight, metavar="WEIGHTS", help=about)
    _json(train)
    _reading(train, labels=True)

    evaluate = add(
        "evaluate", "results:evaluate", "score every prefix of a labelled file or a corpus"
    )
    evaluate.add_argument("file", nargs="?", type=Path, metavar="FILE")
    _model(evaluate, required=False)
    evaluate.add_argument("--corpus", choices=list(CORPORA), help="default: the guesser's own")
    evaluate.add_argument("--split", choices=("test", "dev"), default="test")
    about = "instead of --model, train this recipe on the corpus: ngram, svm, rnn, minilm, mbert..."
    evaluate.add_argument("--scorer", metavar="RECIPE", help=about)
    _settings(evaluate)
    _rule(evaluate)
    _speakers(evaluate)
    _out(evaluate, "save the run as a folder or zip", required=False)
    _json(evaluate)
    _workers(evaluate)
    _reading(evaluate, labels=True)

    report = add("report", "results:report", "print the tables of a run")
    report.add_argument("run", help="a saved run or guesser, or a corpus")
    report.add_argument("name", nargs="?", help="the corpus's shipped run (default: ngram)")
    report.add_argument("--split", choices=("test", "dev"), default="test")
    report.add_argument("--table", choices=TABLES, default="summary")
    report.add_argument("--published", action="store_true", help="count rules as the paper does")
    _rule(report)
    _json(report)

    _research(add)

    calibrate = add(
        "calibrate", "learning:calibrate", "set how early a guesser stops, on your text"
    )
    calibrate.add_argument("file", type=Path, metavar="FILE")
    _model(calibrate)
    goal = calibrate.add_mutually_exclusive_group(required=True)
    goal.add_argument("--max-change", type=float, metavar="SHARE", help="of answers, such as 0.02")
    goal.add_argument("--mean-words", type=float, metavar="N", help="to read on average")
    goal.add_argument("--max-loss", type=float, metavar="SHARE", help="of accuracy; needs labels")
    about = "first adapt to two thirds of the texts, and calibrate on the rest"
    calibrate.add_argument("--adapt", action="store_true", help=about)
    _out(calibrate, "where to save the new guesser")
    _reading(calibrate, labels=True)

    adapt = add("adapt", "learning:adapt", "let a guesser learn from unlabelled text")
    adapt.add_argument("file", type=Path, metavar="FILE")
    _model(adapt)
    _out(adapt, "where to save the new guesser")
    _reading(adapt, labels=False)

    tune = add("tune", "searching:tune", "search a scorer's settings; the same command resumes")
    tune.add_argument("file", nargs="?", type=Path, metavar="FILE")
    tune.add_argument("--corpus", choices=list(CORPORA), help="instead of a file")
    _out(tune, "the JSON file of results")
    _learning(tune, "svm")
    about = "search these values instead of the paper's ranges, as in C=0.5,1; may be repeated"
    tune.add_argument(
        "--vary", type=_values, action="append", default=[], metavar="NAME=A,B", help=about
    )
    tune.add_argument("--trials", type=_count, default=40, metavar="N", help="random settings (40)")
    tune.add_argument("--grid", action="store_true", help="try every setting")
    tune.add_argument(
        "--folds", type=_count, metavar="K", help="default: 5, unless there is a dev set"
    )
    _json(tune)
    _workers(tune)
    _reading(tune, labels=True)

    study = add(
        "study", "searching:study", "run one of the 2018 paper's analyses, or print a cached one"
    )
    study.add_argument(
        "name", help="gdi-features, ili-features, adi-features, gdi-svm, gdi-rnn or gdi-surprise"
    )
    _out(study, "a folder (default: the shipped studies)", required=False)
    _json(study)
    _workers(study)

    rebuild = add("rebuild", "shipping:rebuild", "train the shipped guessers and runs again")
    rebuild.add_argument("corpora", nargs="*", metavar="CORPUS", help="default: all")
    about = "a recipe (default: ngram), or table-2 for all of the 2022 paper's; may be repeated"
    rebuild.add_argument("--run", action="append", metavar="RECIPE", help=about)
    _settings(rebuild)
    about = "score only a seeded sample of the test texts, of about N words: for a slow model"
    rebuild.add_argument("--test-words", type=_count, metavar="N", help=about)
    _out(rebuild, "a folder (default: the shipped models)", required=False)

    data = commands.add_parser("data", help="download the corpora").add_subparsers(required=True)
    fetch = add(
        "fetch", "shipping:fetch", "download corpora to EARLYGUESS_DATA, or your cache", data
    )
    fetch.add_argument("corpora", nargs="*", metavar="CORPUS", help="default: all")
    return top

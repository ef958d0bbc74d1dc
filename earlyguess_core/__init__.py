"""EarlyGuess names a dialect while a person is still typing.

>>> import earlyguess_core as eg
>>> eg.load("gdi").labels
('BE', 'BS', 'LU', 'ZH')
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import EarlyGuessError, EarlyGuessWarning

if TYPE_CHECKING:
    from .analysis.changes import before_and_after
    from .analysis.comparing import compare
    from .base.workers import Workers
    from .guesser.evaluating import evaluate
    from .guesser.follower import Follower, Speaker
    from .guesser.guesser import Guesser
    from .guesser.loading import load
    from .guesser.stream import Guess, Stream
    from .rules.trace import Trace
    from .runs.run import Run
    from .runs.shipped import load_run
    from .tables import read_table
    from .training.estimator import EarlyGuessClassifier
    from .training.train import train, train_with_run
    from .training.tuning import tune
    from .training.wrapping import wrap

# Imported on first use: `earlyguess --help` should not wait for Numba, nor `guess` for scikit-
# learn.
_HOMES = {
    "EarlyGuessClassifier": "training.estimator",
    "Follower": "guesser.follower",
    "Guess": "guesser.stream",
    "Guesser": "guesser.guesser",
    "Run": "runs.run",
    "Speaker": "guesser.follower",
    "Stream": "guesser.stream",
    "Trace": "rules.trace",
    "Workers": "base.workers",
    "before_and_after": "analysis.changes",
    "compare": "analysis.comparing",
    "evaluate": "guesser.evaluating",
    "load": "guesser.loading",
    "load_run": "runs.shipped",
    "read_table": "tables",
    "train": "training.train",
    "train_with_run": "training.train",
    "tune": "training.tuning",
    "wrap": "training.wrapping",
}
__all__ = [
    "EarlyGuessClassifier",
    "EarlyGuessError",
    "EarlyGuessWarning",
    "Follower",
    "Guess",
    "Guesser",
    "Run",
    "Speaker",
    "Stream",
    "Trace",
    "Workers",
    "before_and_after",
    "compare",
    "evaluate",
    "load",
    "load_run",
    "read_table",
    "train",
    "train_with_run",
    "tune",
    "wrap",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__

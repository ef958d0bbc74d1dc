"""EarlyGuess names a dialect while a person is still typing.

>>> import earlyguess_core as eg
>>> eg.load("gdi").labels
('BE', 'BS', 'LU', 'ZH')
"""

from .errors import EarlyGuessError, EarlyGuessWarning

# `earlyguess --help` should not wait for Numba, nor `guess` for scikit-learn.
lazy from .analysis.changes import before_and_after
lazy from .analysis.comparing import compare
lazy from .base.workers import Workers
lazy from .guesser.evaluating import evaluate
lazy from .guesser.follower import Follower, Speaker
lazy from .guesser.guesser import Guesser
lazy from .guesser.loading import load
lazy from .guesser.stream import Guess, Stream
lazy from .rules.trace import Trace
lazy from .runs.run import Run
lazy from .runs.shipped import load_run
lazy from .tables import read_table
lazy from .training.estimator import EarlyGuessClassifier
lazy from .training.train import train, train_with_run
lazy from .training.tuning import tune
lazy from .training.wrapping import wrap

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

"""The settings that a search tries."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from sklearn.model_selection import ParameterSampler

from ...base.inputs import as_plain
from ...errors import EarlyGuessError

Space = Mapping[str, Sequence[Any]]
_MAX_SETTINGS = 20_000
_CASES = ("none", "word", "char", "both")
_DROPOUTS = (0.1, 0.2, 0.3, 0.4, 0.5)

# The SVM's and the RNN's are table 2 of the 2018 paper, with its two swapped ranges put right.
SPACES: dict[str, Space] = {
    "svm": {
        "lowercase": _CASES,
        "min_df": range(1, 6),
        "c_ngmax": range(4, 11),
        "w_ngmax": range(2, 7),
        "C": (0.01, 0.05, *(tenths / 10 for tenths in range(1, 13))),
    },
    "rnn": {
        "lowercase": _CASES,
        "min_df": range(1, 6),
        "rnn": ("GRU", "LSTM"),
        "c_embdim": (16, 32, 64),
        "w_embdim": (32, 64, 128),
        "c_featdim": (32, 64, 128),
        "w_featdim": (64, 128, 256),
        **dict.fromkeys(("c_embdrop", "w_embdrop", "c_featdrop", "w_featdrop"), _DROPOUTS),
    },
    "ngram": {"dropout": (0.3, 0.6, 0.75), "rate": (0.04, 0.07, 0.12), "span": (8, 32)},
    "transformer": {
        "learning_rate": (2e-5, 5e-5, 1e-4),
        "epochs": (2, 4),
        "prefixes": (False, True),
    },
    "ensemble": {"members": (["ngram", "svm"], ["ngram", "svm", "rnn"])},
}


def candidates(space: Space, trials: int | None, seed: int) -> list[dict[str, Any]]:
    """The whole grid, or a seeded sample of ``trials`` of its points, in grid order.

    >>> candidates({"C": [0.5, 1], "min_df": [2]}, None, 0)
    [{'C': 0.5, 'min_df': 2}, {'C': 1, 'min_df': 2}]
    """
    space = {name: as_plain(values) for name, values in space.items()}
    for name, values in space.items():
        if isinstance(values, str) or not isinstance(values, Sequence) or not values:
            raise EarlyGuessError(f"The search needs a list of values for {name}, not {values!r}.")
    size = math.prod(len(values) for values in space.values())
    count = size if trials is None else min(trials, size)
    if not 1 <= count <= _MAX_SETTINGS:
        raise EarlyGuessError(f"A search tries 1 to {_MAX_SETTINGS:,} settings, not {count:,}.")
    places = {name: range(len(values)) for name, values in space.items()}
    # Sorted, so that neighbours differ only in the last settings and can share their features.
    drawn = sorted(
        [point[name] for name in space]
        for point in ParameterSampler(places, count, random_state=seed)
    )
    return [
        {name: space[name][place] for name, place in zip(space, point, strict=True)}
        for point in drawn
    ]

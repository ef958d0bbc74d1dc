"""What ``calibrate`` or ``adapt`` did to a guesser."""

import pandas as pd

from ..errors import EarlyGuessError
from ..guesser.guesser import Guesser


def before_and_after(guesser: Guesser) -> pd.DataFrame:
    """Text in three columns, ``figure``, ``before`` and ``after``, for its latest change.

    Both sides are the default rule, on the same texts, which neither guesser learned.
    """
    if (change := guesser.card.change) is None:
        raise EarlyGuessError("This guesser has not been calibrated or adapted.")
    sides = change.before, change.after
    lapsed = "cleared" if change.promise_before else "none"
    rows = [
        ("Texts measured on", *(f"{change.texts:,}" for _ in sides)),
        ("Words read, on average", *(f"{side.mean_words:.2f}" for side in sides)),
        ("Answers changed by stopping early", *(f"{side.changed:.1%}" for side in sides)),
        ("Answers that differ from before", "", f"{change.differ:.1%}"),
        ("Promise", change.promise_before or "none", guesser.promise or lapsed),
    ]
    return pd.DataFrame(rows, columns=["figure", "before", "after"])

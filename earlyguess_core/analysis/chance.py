"""Does a rule for spotting a new dialect do better than picking texts at random?"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

_Z = 1.96  # for 95%


def against_chance(results: pd.DataFrame, sizes: Mapping[str, float]) -> pd.DataFrame:
    """``study_tables.surprise``, with the share of ``called_new`` that is ``really_new``.

    ``low`` and ``high`` are its 95% interval (Wilson's), ``chance`` is what a random pick gets,
    and ``verdict`` is "better than", "worse than" or "no better than" chance.

    >>> rows = pd.DataFrame({"called_new": [200] * 3, "new_found": [0.2, 0.5, 0.05]})
    >>> against_chance(rows, {"texts": 1000, "new": 100})["verdict"].tolist()
    ['no better than', 'better than', 'worse than']
    """
    called = results["called_new"].where(results["called_new"] > 0)
    share, chance = results["new_found"] * sizes["new"] / called, sizes["new"] / sizes["texts"]
    share, pull = share.clip(upper=1), _Z**2 / called
    middle = (share + pull / 2) / (1 + pull)
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low, high = middle - half, middle + half
    verdict = np.select([low > chance, high < chance], ["better", "worse"], "no better") + " than"
    return results.assign(really_new=share, low=low, high=high, chance=chance, verdict=verdict)

"""The table that ``explain`` returns. A notebook shows it as coloured words."""

from collections.abc import Sequence
from html import escape

import numpy as np
import pandas as pd

from .explaining import Effects

_GOLDEN_ANGLE = 137.5  # hues this far apart stay distinct however many there are


class Explanation(pd.DataFrame):
    """``word``, and a column per label: what the word added to the label's log-odds.

    Anything made from it, such as ``.head()``, is a plain table.
    """

    _metadata = ["_coloured"]

    @classmethod
    def of(cls, words: Sequence[str], labels: Sequence[str], found: Effects) -> Explanation:
        table = cls(found.log_odds, columns=list(labels))
        table.insert(0, "word", pd.array(words, "str"), allow_duplicates=True)
        table._coloured = _coloured(words, labels, found)
        return table

    def _repr_html_(self) -> str:
        return getattr(self, "_coloured", None) or super()._repr_html_()


def _coloured(words: Sequence[str], labels: Sequence[str], found: Effects) -> str:
    def chip(text: str, column: int, strength: float, title: str) -> str:
        colour = f"hsl({210 + _GOLDEN_ANGLE * column:.0f} 80% 55% / {0.6 * strength:.2f})"
        # The class keeps MathJax from reading dollar signs as a formula.
        return (
            f'<span class="tex2jax_ignore mathjax_ignore" title="{escape(title)}" '
            f'style="background:{colour};border-radius:4px;padding:2px 4px">{escape(text)}</span>'
        )

    chips = [
        chip(word, column, strength, f"{labels[column]} {row[column]:+.2f}" if column >= 0 else "")
        for word, row, column, strength in zip(words, *found, strict=True)
    ]
    key = [
        chip(labels[column], column, 1, "") for column in np.unique(found.favours) if column >= 0
    ]
    return (
        f'<p dir="auto" style="line-height:2">{" ".join(chips)}</p>'
        f'<p style="font-size:85%">Each word has the colour of the label that it helped most: '
        f"{' '.join(key) or 'none'}</p>"
    )

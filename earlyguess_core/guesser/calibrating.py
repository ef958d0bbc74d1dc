"""Which texts a promise may rest on."""

import numpy as np

from ..base.arrays import Array
from ..base.inputs import digest
from ..errors import EarlyGuessError
from ..fitting.splitting import identities
from ..fragmenter.fragments import fragment
from ..scorer.ngram.scorer import NgramScorer
from .card import Card
from .memory import Memory, Overlap, bare, fingerprints, overlap, overlap_by_word_pairs
from .reader import Reader

NO_RECORD = (
    "This guesser has no record of its training texts, so that assumes these were new to it."
)
_ADVICE = {
    "trained": "Calibrate on other text, such as the text that you want guessed: it needs no "
    "labels, except to limit the loss of accuracy.",
    "adapted": "Calibrate on other text, or go back to the guesser as it was, and adapt and "
    "calibrate it in one step, which keeps some of the text aside.",
}


def new_share(reader: Reader, memory: Memory, card: Card, texts: list[str]) -> float:
    """The share of the texts that the guesser has not learned. Too few are refused."""
    prints = fingerprints(bare(texts))
    found = [("adapted", overlap(record, prints)) for record in memory.adapted]
    if memory.trained is not None:
        found.append(("trained", overlap(memory.trained, prints)))
    elif digest(texts) == card.data.get("sha256"):
        found.append(("trained", Overlap(1, True)))
    elif isinstance(reader.scorer, NgramScorer):
        by_pairs = overlap_by_word_pairs(reader.scorer.table, fragment(texts, reader.cleaner))
        found.append(("trained", by_pairs))
    for how, (share, is_large) in found:
        if is_large:
            amount = "all or most" if share > 0.7 else f"about {round(share, 1):.0%}"
            raise EarlyGuessError(
                f"This guesser was {how} on {amount} of these texts. It is too sure of those, so "
                f"a promise made on them would be false. {_ADVICE[how]}"
            )
    return max(1 - sum(each.share for _, each in found), 0)


def set_aside(texts: list[str]) -> Array:
    """True for a seeded third of the texts, to calibrate on. Repeats stay on one side."""
    identity = identities(bare(texts))
    return np.random.default_rng(0).permutation(len(texts))[identity] % 3 == 0

"""How much of a collection a guesser has learned from, without knowing it of any one text.

A record is a row of bits, half of them set, and each text points at one. A new text finds its bit
set half the time, and a learned one nine times in ten. So one sentence proves nothing either way,
while a few dozen show in their mean. This is randomised response (Warner 1965).
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
lazy from scipy.special import bdtrc

from ..base.arrays import Array, owners
from ..fitting.splitting import evidence_counts, text_hashes
from ..fragmenter.cleaning import cleaner
from ..fragmenter.fragments import Fragments, fragment
from ..fragmenter.ngrams import KIND_MASK, PAIR, distinct, pair_keys
from ..scorer.ngram.table import NgramTable
from ..storage.parts import Parts

_RECORDED = 0.8  # the rest are left out, so that a clear bit does not rule a text out
_BITS_A_TEXT, _FEWEST_BITS = 2, 4096  # so that the recorded texts set fewer than half
# A collection counts as learned if over this share seems to be, and chance would show as much
# this seldom. Below that, ``calibrate`` allows for the share. Both are choices, not tuned.
_MOST_LEARNED, _FALSE_ALARMS = 0.2, 0.002


class Overlap(NamedTuple):
    share: float  # of the different texts, as an estimate
    is_large: bool  # beyond reasonable doubt


@dataclass(frozen=True, eq=False)
class Memory:
    """A record for the training texts, and one for each time that the guesser was adapted."""

    trained: Array | None = None  # a guesser of format 1 has none
    adapted: tuple[Array, ...] = ()

    def pack(self) -> Parts:
        records = {f"adapted{place}": record for place, record in enumerate(self.adapted)}
        if self.trained is not None:
            records["trained"] = self.trained
        return Parts({}, records)

    @classmethod
    def unpack(cls, parts: Parts) -> Memory:
        records = {name: parts.array(name, np.uint8, None) for name in sorted(parts.arrays)}
        if not all(map(len, records.values())):
            raise ValueError("its record of what it learned is empty")
        return cls(records.pop("trained", None), tuple(records.values()))


def bare(texts: list[str]) -> Fragments:
    """Texts by their words alone, whatever their case and punctuation, and whoever reads them."""
    return fragment(texts, cleaner("typed"))


def fingerprints(texts: Fragments) -> Array:
    """Of the different texts that have a word, from ``bare``. Saved records rest on these.

    >>> fingerprints(bare(["Mir gönd hei!", "MIR GÖND HEI", "🙂"])).tolist()
    [8984904165433328139]
    """
    return distinct(text_hashes(texts)[evidence_counts(texts) > 0])


def record(prints: Array) -> Array:
    # Seeded by all the texts, so that nobody who lacks one can tell which were left out.
    generator = np.random.default_rng(int(np.bitwise_xor.reduce(prints)))
    bits = np.zeros(max(math.ceil(_BITS_A_TEXT * len(prints) / 8) * 8, _FEWEST_BITS), bool)
    bits[_places(prints[generator.random(len(prints)) < _RECORDED], len(bits))] = True
    bits[generator.permutation(np.flatnonzero(~bits))[len(bits) // 2 :]] = True
    return np.packbits(bits)


def overlap(kept: Array, prints: Array) -> Overlap:
    """Of some texts with those of a record."""
    bits = np.unpackbits(kept)
    return _overlap(
        bits[_places(prints, len(bits))] > 0, chance=0.5, if_learned=(1 + _RECORDED) / 2
    )


def overlap_by_word_pairs(table: NgramTable, texts: Fragments) -> Overlap:
    """For a guesser with no record: a learned text has no pair of words that the table lacks.

    It finds nothing where the table was too small to keep its rarest pairs.
    """
    counts = table.counts().sum(axis=1)[table.keys & KIND_MASK == PAIR]
    # Good-Turing: new text from the same source has as many new pairs as were seen only once.
    new_pairs = np.sum(counts == 1) / max(counts.sum(), 1)
    pairs = pair_keys(texts.spelled, np.zeros(2, np.uint64))[:, 0]
    is_new = texts.evidence & (table.index.find(pairs) == len(table.keys))
    all_known = np.bincount(owners(texts.offsets)[is_new], minlength=len(texts)) == 0
    chance = 0.05
    long_enough = (1 - new_pairs) ** evidence_counts(texts) < chance
    return _overlap(all_known[long_enough], chance=chance, if_learned=1)


def _places(prints: Array, size: int) -> Array:
    return (prints >> np.uint64(32)) % np.uint64(size)


def _overlap(marked: Array, *, chance: float, if_learned: float) -> Overlap:
    if not len(marked):
        return Overlap(0, False)
    share = float(np.clip((marked.mean() - chance) / (if_learned - chance), 0, 1))
    by_chance = bdtrc(np.count_nonzero(marked) - 1, len(marked), chance)
    return Overlap(share, bool(share > _MOST_LEARNED and by_chance < _FALSE_ALARMS))

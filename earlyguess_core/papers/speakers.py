"""Guesses who said what, for a corpus that names no speakers, so that they can be held out."""

from collections.abc import Sequence

import numpy as np
lazy from scipy.sparse import csr_matrix

from ..base.arrays import Array, owners
from ..calibrator.temperature import log_softmax
from ..fragmenter.cleaning import cleaner
from ..fragmenter.fragments import fragment

_SPEAKERS = 4  # for each label
_RESTARTS, _STEPS = 6, 50


def guess_speakers(texts: Sequence[str], labels: Sequence[str], seed: int) -> list[str]:
    """A group for each text: within each label, a mixture of word frequencies fitted by EM."""
    fragments = fragment(texts, cleaner("typed"))
    kept = fragments.evidence
    cells = owners(fragments.offsets)[kept], fragments.word_ids[kept]
    counts = csr_matrix((np.ones(kept.sum()), cells), (len(texts), len(fragments.hashes)))
    groups, generator = np.zeros(len(texts), int), np.random.default_rng(seed)

    def mixture(own: csr_matrix) -> tuple[float, Array]:
        shares = generator.dirichlet(np.ones(_SPEAKERS), own.shape[0])
        for _ in range(_STEPS):
            words = own.T @ shares + 0.3
            fits = own @ np.log(words / words.sum(axis=0))
            shares = np.exp(log_softmax(fits))
        return float(np.logaddexp.reduce(fits, axis=1).sum()), shares.argmax(axis=1)

    for label in sorted(set(labels)):
        rows = np.flatnonzero(np.array(labels) == label)
        own = counts[rows][:, counts[rows].getnnz(axis=0) >= 3]
        groups[rows] = max((mixture(own) for _ in range(_RESTARTS)), key=lambda fit: fit[0])[1]
    return [f"{label}-{group}" for label, group in zip(labels, groups, strict=True)]

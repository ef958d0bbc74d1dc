"""Training the router of ``any`` on texts in each of its classes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, owners, positions
from ..calibrator.router import Language, Router
from ..calibrator.scope_fitting import letters_of_scripts
from ..calibrator.standards import Standards
from ..calibrator.temperature import Calibrator
from ..fitting.hashed import Stepped, fit_hashed, weights_for
from ..fragmenter.cleaning import Cleaner
from ..fragmenter.fragments import Fragments, fragment

_EARLY_WORDS = 5
# People mostly type what it can answer. So each other class gets as large a handicap as still lets
# this share of its texts be refused that early, within the bounds.
_OTHERS_REFUSED, _LEAST_HANDICAP, _MOST_HANDICAP = 0.9, 1.0, 3.5


class Kind(NamedTuple):
    """One class: a language, or some that look alike."""

    language: Language
    sources: Sequence[Sequence[str]]  # of texts; each weighs the same, however small
    held_out: Sequence[str]
    share: float  # of the weight


def fit_router(
    kinds: Sequence[Kind], cleaner: Cleaner, seed: int, standards: Sequence[str] = ()
) -> Router:
    """The families' kinds come first. ``standards`` are those of the very first."""
    sources = [(place, texts) for place, kind in enumerate(kinds) for texts in kind.sources]
    fragments = fragment([text for _, texts in sources for text in texts], cleaner)
    source_of = np.repeat(np.arange(len(sources)), [len(texts) for _, texts in sources])
    gold = np.array([place for place, _ in sources])[source_of]
    shares = np.array([kinds[place].share / len(kinds[place].sources) for place, _ in sources])
    table = fit_hashed(fragments.spelled, gold, weights_for(fragments, source_of, shares), seed)
    languages = tuple(dict.fromkeys(kind.language for kind in kinds))
    language_of = np.array([languages.index(kind.language) for kind in kinds], np.uint8)
    samples = [fragment(kind.held_out, cleaner) for kind in kinds if kind.language.is_family]
    letters = letters_of_scripts(fragments, samples)
    router = Router(languages, language_of, letters, *Stepped.of(table), np.zeros(len(kinds), "f"))

    held_out = fragment(list(chain(*(kind.held_out for kind in kinds))), cleaner)
    kind_of_row = np.repeat(range(len(kinds)), [len(kind.held_out) for kind in kinds])[
        owners(held_out.offsets)
    ]
    temperature = _temperature(router, held_out, language_of[kind_of_row])
    common = Standards.fit(standards, list(chain(*kinds[0].sources)), cleaner)
    router = replace(router, step=router.step / temperature, standards=common)
    scope, at_the_word = router.score(held_out)[0], positions(held_out.offsets) == _EARLY_WORDS
    handicaps = np.zeros(len(kinds), np.float32)
    for place, kind in enumerate(kinds):
        if not kind.language.is_family:
            lead = -np.quantile(scope[at_the_word & (kind_of_row == place)], _OTHERS_REFUSED)
            handicaps[place] = np.clip(lead, _LEAST_HANDICAP, _MOST_HANDICAP)
    return replace(router, handicaps=handicaps)


def _temperature(router: Router, held_out: Fragments, row_gold: Array) -> float:
    """Fitted on the first words, where the family is still in doubt."""
    early = positions(held_out.offsets) <= _EARLY_WORDS
    scores = router.route(held_out)[0].scores[early]
    return Calibrator.fit(
        scores, np.ones(len(scores), int), row_gold[early], by_length=False
    ).temperature

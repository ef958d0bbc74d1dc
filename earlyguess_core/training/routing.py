"""Training the router of ``any`` on texts in each of its classes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, owners, positions
from ..calibrator.router import Language, Router
from ..calibrator.scope import NOTHING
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
# But no larger than the families need, or everyday Russian would pass for Bulgarian: the class may
# take this share of any family's held-out openings. At four times as much, slang was refused.
_OPENINGS_TAKEN = 0.0005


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
    return replace(router, handicaps=_handicaps(router, held_out, kind_of_row))


def _handicaps(router: Router, held_out: Fragments, kind_of_row: Array) -> Array:
    """``router`` has none yet."""
    words, scope = positions(held_out.offsets), router.score(held_out)[0]
    is_opening = (words > 1) & (words <= _EARLY_WORDS) & (scope > NOTHING)
    families, language_of_row = len(router.families), router.language_of[kind_of_row]
    openings = [is_opening & (language_of_row == family) for family in range(families)]
    is_other = router.language_of >= families
    handicaps = np.zeros(len(is_other), np.float32)
    for place in np.flatnonzero(is_other):
        own = (words == _EARLY_WORDS) & (kind_of_row == place)
        bearable = -np.quantile(scope[own], _OTHERS_REFUSED)
        rivals_out = np.where(is_other & (np.arange(len(is_other)) != place), np.inf, 0)
        alone = replace(router, handicaps=rivals_out.astype(np.float32)).score(held_out)[0]
        needed = max(-np.quantile(alone[rows], _OPENINGS_TAKEN) for rows in openings)
        handicaps[place] = np.clip(min(bearable, needed), _LEAST_HANDICAP, _MOST_HANDICAP)
    return handicaps


def _temperature(router: Router, held_out: Fragments, row_gold: Array) -> float:
    """Fitted on the first words, where the family is still in doubt."""
    early = positions(held_out.offsets) <= _EARLY_WORDS
    scores = router.route(held_out)[0].scores[early]
    return Calibrator.fit(
        scores, np.ones(len(scores), int), row_gold[early], by_length=False
    ).temperature

"""Which language is this? It picks the family for ``any``, and serves as its scope model.

It votes as the scope model does, but among many classes: a neighbour such as Marathi is told from
Hindi far better as a class of its own than as part of "everything else".
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Array
from ..base.kernels import kernel, reading_kernel
from ..base.once import computed_once
from ..base.prefetching import AHEAD, prefetch
from ..fitting.linear import word_scale
from ..fragmenter.fragments import Fragments
from ..fragmenter.ngrams import Keys, Words, row_count
from ..storage.parts import Parts
from .scope import LOUDEST, NOTHING, by_code_point, has_known_letter, read_letters
from .standards import Standards, doubt, languages_lacking

_MOST_CLASSES = 100
_WORDS, _KNOWN_WORDS, _LACKING = range(3)  # what a stream carries after the classes' votes


class Language(NamedTuple):
    name: str  # a family's shipped name; otherwise a language's code, or "und"
    title: str  # such as "Swiss German" or "another language"
    is_family: bool


class Routed(NamedTuple):
    """For each row."""

    scores: Array  # a column for each language, as log-odds
    leader: Array  # the leading family, or -1 where the text is in none
    scope: Array


class Routing(NamedTuple):
    """A router, as the kernels read it."""

    is_known: Array
    steps: Array
    step: float
    handicaps: Array
    language_of: Array
    is_wanted: Array
    standards: Standards


@dataclass(frozen=True, eq=False)
class Router:
    languages: tuple[Language, ...]  # the families first
    language_of: Array  # each class's; the last class also stands for unknown scripts
    letters: Array
    steps: Array  # for each hash bucket and class, a weight in one byte
    step: float
    handicaps: Array  # by class: how far it must lead the families for a text to be refused
    standards: Standards = field(default_factory=Standards.none)  # those of the first class
    ruled_out: tuple[str, ...] = ()  # families that a caller does not expect; not saved

    @property
    def families(self) -> list[Language]:
        return [language for language in self.languages if language.is_family]

    @property
    def sum_count(self) -> int:
        """How many numbers a stream carries."""
        return len(self.language_of) + _LACKING + 1

    @computed_once
    def _is_wanted(self) -> Array:
        return np.array(
            [each.is_family and each.name not in self.ruled_out for each in self.languages]
        )

    @computed_once
    def routing(self) -> Routing:
        weights = self.steps, self.step, self.handicaps
        languages = self.language_of, self._is_wanted, self.standards
        return Routing(by_code_point(self.letters), *weights, *languages)

    def route(self, fragments: Fragments, state: Any = None) -> tuple[Routed, Any]:
        """Worked out once, though both the scorer and the scope ask."""
        if self not in fragments.shared:
            sums = np.zeros(self.sum_count, "f") if state is None else state.copy()
            routed = route_words(fragments.spelled, fragments.keys, self.routing, sums)
            fragments.shared[self] = routed, sums
        found: tuple[Routed, Any] = fragments.shared[self]
        return found

    def score(self, fragments: Fragments, state: Any = None) -> tuple[Array, Any]:
        """As ``Scope.score``."""
        routed, state = self.route(fragments, state)
        return routed.scope, state

    def language(self, text: Fragments) -> Language | None:
        """Of one whole text; None until it has a word of evidence."""
        if not text.evidence.any():
            return None
        routed = self.route(text)[0]
        other = np.where(self._is_wanted, -np.inf, routed.scores[-1]).argmax()
        return self.languages[routed.leader[-1] if routed.leader[-1] >= 0 else other]

    def pack(self) -> Parts:
        languages = [language._asdict() for language in self.languages]
        arrays = {"language_of": self.language_of, "letters": self.letters, "steps": self.steps}
        arrays |= {"handicaps": self.handicaps} | self.standards.arrays()
        return Parts({"languages": languages, "step": self.step}, arrays)

    @classmethod
    def unpack(cls, parts: Parts) -> Router:
        languages = tuple(
            Language(
                each.value("name", str), each.value("title", str), each.value("is_family", bool)
            )
            for each in map(Parts, parts.value("languages", list))
        )
        language_of = parts.array("language_of", np.uint8, None)
        steps = parts.array("steps", np.int8, None, len(language_of))
        kinds = [language.is_family for language in languages]
        is_ordered = kinds == sorted(kinds, reverse=True) and len(set(kinds)) == 2
        has_classes = set(language_of.tolist()) == set(range(len(languages)))
        if not (is_ordered and has_classes and len(steps) and len(language_of) <= _MOST_CLASSES):
            raise ValueError("its languages are not valid")
        numbers = parts.number("step"), parts.array("handicaps", np.float32, len(language_of))
        return cls(
            languages, language_of, read_letters(parts), steps, *numbers, Standards.unpack(parts)
        )


@reading_kernel(row_count)
def route_words(spelled: Words, ngrams: Keys, routing: Routing, sums: Array) -> Routed:
    """``sums`` carries the text so far, in and out."""
    offsets, word_ids = spelled.offsets, spelled.word_ids
    is_known, steps, step, handicaps, language_of, is_wanted, standards = routing
    classes, languages = len(language_of), len(is_wanted)
    has_known, lacking = has_known_letter(spelled, is_known), languages_lacking(spelled, standards)
    votes, by_class = _votes(ngrams, has_known, steps, step), np.empty(classes, np.float32)
    scores = np.full((len(word_ids), languages), -np.inf, np.float32)
    leader, scope = np.empty(len(word_ids), np.int8), np.empty(len(word_ids), np.float32)
    seen = sums[classes:]
    for text in range(len(offsets) - 1):
        if text:
            sums[:] = 0
        for row in range(offsets[text], offsets[text + 1]):
            word = word_ids[row]
            if word >= 0:
                for column in range(classes):
                    sums[column] += votes[word, column]
                seen[_WORDS] += 1
                seen[_KNOWN_WORDS] += has_known[word]
                seen[_LACKING] = int(seen[_LACKING]) | lacking[word]
            damping = np.float32(1 / np.sqrt(max(np.float64(seen[_WORDS]), 1.0)))
            for column in range(classes):
                by_class[column] = sums[column] * damping - handicaps[column]
            by_class[0] -= np.float32(doubt(seen[_LACKING], seen[_WORDS]))
            # Each language's best class. Carrying ``top`` along saves reading back each write.
            top = by_class[0]
            for column in range(classes):
                language = language_of[column]
                if language != language_of[column - 1]:
                    top = scores[row, language]
                top = max(top, by_class[column])
                scores[row, language] = top
            best, rival = -1, scores[row, -1]
            for language in range(languages):
                if not is_wanted[language]:
                    rival = max(rival, scores[row, language])
                elif best < 0 or scores[row, language] > scores[row, best]:
                    best = language
            scope[row] = scores[row, best] - rival if seen[_KNOWN_WORDS] else NOTHING
            leader[row] = best if scope[row] >= 0 else -1
    return Routed(scores, leader, scope)


@kernel
def _votes(ngrams: Keys, has_known: Array, steps: Array, step: float) -> Array:
    """For each distinct word and class: how far it is behind the word's best class."""
    (keys, key_offsets), (buckets, classes) = ngrams, steps.shape
    votes = np.full((len(has_known), classes), -LOUDEST, np.float32)
    totals = np.empty(classes, np.int32)
    for word in range(len(votes)):
        if not has_known[word]:
            votes[word, -1] = 0
            continue
        totals[:] = 0
        # Unsigned, so that the compiler does not check each index for a negative one.
        for at in range(np.uint64(key_offsets[word]), np.uint64(key_offsets[word + 1])):
            soon = keys[min(at + AHEAD, len(keys) - 1)]
            prefetch(steps, np.int64(soon) * buckets >> 32)
            bucket = np.uint64(np.int64(keys[at]) * buckets >> 32)
            for column in range(np.uint64(classes)):
                totals[column] += steps[bucket, column]
        scale, top = step * word_scale(key_offsets[word + 1] - key_offsets[word]), totals.max()
        for column in range(classes):
            votes[word, column] = max((totals[column] - top) * scale, -LOUDEST)
    return votes

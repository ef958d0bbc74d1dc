"""Text -> cleaned words -> prefixes (section 4 of the 2022 paper)."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Array, offsets_of, positions, select
from .cleaning import Cleaner, code_points, no_recent_words
from .forms import Forms, Survey, find_forms, openings, survey
from .markup import Inside
from .ngrams import Keys, Words, word_keys
from .words import clean_forms

_WORD = re.compile(r"\S+")
_FEW = 20  # suspects; among more, the same hashtags come again and again
_NOTHING = "\u200b"  # is no space and cleans to nothing, so a word keeps its row


def prefixes(text: str) -> list[str]:
    """The paper's fragments of a text.

    >>> prefixes("mir gönd hei")
    ['mir', 'mir gönd', 'mir gönd hei']
    """
    return list(accumulate(text.split(), "{} {}".format))


class Context(NamedTuple):
    """What the words so far mean for the cleaning of the next."""

    inside: Inside
    recent: Array


@dataclass
class Fragments:
    """Cleaned texts, a row per whitespace word."""

    source: Sequence[str]  # the texts as they came
    spelled: Words
    context: Context | None = None  # after the last text
    _keys: Keys | None = field(default=None, repr=False)
    # Results that two steps both need, by who worked them out. ``take`` leaves them behind.
    shared: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)
    forms: Forms | None = field(default=None, init=False, repr=False)  # if they were asked for

    def __len__(self) -> int:
        return len(self.source)

    @property
    def offsets(self) -> Array:
        return self.spelled.offsets

    @property
    def word_ids(self) -> Array:
        return self.spelled.word_ids

    @property
    def codes(self) -> Array:
        return self.spelled.codes

    @property
    def hashes(self) -> Array:
        return self.spelled.hashes

    @property
    def evidence(self) -> Array:
        return self.word_ids >= 0

    @property
    def keys(self) -> Keys:
        if self._keys is None:
            self._keys = word_keys(self.spelled)
        return self._keys

    def with_keys(self) -> Fragments:
        """A copy whose keys are made once for all that is taken from it, and go when it does."""
        return replace(self, _keys=self._keys or word_keys(self.spelled))

    def take(self, texts: Array) -> Fragments:
        rows, offsets = select(self.offsets, texts)
        spelled = self.spelled._replace(offsets=offsets, word_ids=self.word_ids[rows])
        return replace(self, source=[self.source[text] for text in texts.tolist()], spelled=spelled)

    def cut_to(self, lengths: Array) -> Fragments:
        """The first so many rows of each text. ``source`` stays whole."""
        kept = positions(self.offsets) <= lengths.repeat(np.diff(self.offsets))
        spelled = self.spelled._replace(offsets=offsets_of(lengths), word_ids=self.word_ids[kept])
        return replace(self, spelled=spelled)

    def keeping(self, rows: Array) -> Fragments:
        """With every other row as no evidence."""
        word_ids = np.where(rows, self.word_ids, np.int32(-1))
        return replace(self, spelled=self.spelled._replace(word_ids=word_ids))

    def compact(self) -> Fragments:
        """Without the distinct words that ``take`` left unused."""
        old, used = self.spelled, np.flatnonzero(np.bincount(self.word_ids[self.evidence]))
        renamed = np.full(len(old.hashes) + 1, -1, np.int32)
        renamed[used] = np.arange(len(used))
        letters, bounds = select(old.bounds, used)
        spelled = old._replace(
            word_ids=renamed[old.word_ids],
            codes=old.codes[letters],
            bounds=bounds,
            hashes=old.hashes[used],
            has_letter=old.has_letter[used],
            stems=old.stems[used],
        )
        return Fragments(self.source, spelled)

    def vocabulary(self) -> list[str]:
        letters = self.codes.tobytes().decode("utf-32-le", "surrogatepass")
        return [letters[start:end] for start, end in pairwise(self.spelled.bounds.tolist())]

    def words(self) -> Iterator[list[str]]:
        """Each text's cleaned words, less those that are no evidence."""
        vocabulary = self.vocabulary()
        for start, end in pairwise(self.offsets.tolist()):
            yield [vocabulary[word] for word in self.word_ids[start:end].tolist() if word >= 0]


def fragment(
    texts: Sequence[str],
    cleaner: Cleaner,
    context: Context | None = None,
    *,
    keep_forms: bool = False,
) -> Fragments:
    """Split and clean texts. The rows are exactly the words of ``text.split()``.

    Pass the context of earlier fragments, with one text, to continue their last text.
    ``keep_forms`` allows ``cleaned_again``, for four bytes a character.
    """
    inside = context.inside if context else Inside.TEXT
    recent = context.recent.copy() if context else no_recent_words()
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    joined = " ".join(texts)
    source = code_points(joined)
    found = _surveyed(source, cleaner)
    if len(found.suspects) or inside:
        del source  # four bytes a character
        ends = (lengths + 1).cumsum().data  # gives Python's numbers, without holding one for each
        joined, inside = _rewritten(joined, ends, found.suspects, cleaner, inside)
        source = code_points(joined)
        found = _surveyed(source, cleaner)
    del joined
    forms = find_forms(source, lengths, found.rows, cleaner.tables.entries)
    spelled = clean_forms(forms, found.room, cleaner.tables, recent)
    fragments = Fragments(texts, spelled, Context(inside, recent))
    fragments.forms = forms if keep_forms else None
    return fragments


def cleaned_again(fragments: Fragments, lengths: Array, cleaner: Cleaner) -> Fragments:
    """The first so many rows of each text, under another cleaner with the same idea of markup."""
    assert fragments.forms is not None
    forms = openings(fragments.forms, lengths)
    forms.source.flags.writeable = False  # like ``code_points``, or Numba would compile again
    room = _surveyed(forms.source, cleaner).room
    return Fragments(fragments.source, clean_forms(forms, room, cleaner.tables, no_recent_words()))


def without_markup(text: str, cleaner: Cleaner, inside: Inside) -> tuple[str, Inside]:
    """One text as ``find_forms`` should see it, and what is left open."""
    suspects = _surveyed(code_points(text), cleaner).suspects
    return _rewritten(text, [len(text) + 1], suspects, cleaner, inside)


def _surveyed(source: Array, cleaner: Cleaner) -> Survey:
    found = survey(source, cleaner.tables.entries)
    if not found.is_complete:
        is_met = np.zeros(source.max() + 1, np.bool_)
        is_met[source] = True
        cleaner.characters.learn(map(chr, np.flatnonzero(is_met).tolist()))
        found = survey(source, cleaner.tables.entries)
    return found


def _rewritten(
    joined: str, ends: Sequence[int], suspects: Array, cleaner: Cleaner, inside: Inside
) -> tuple[str, Inside]:
    """Clean the suspects, and the words that follow while something is left open in their text.

    Each word keeps its length, so the texts still have these ``ends``.
    """
    pieces: list[str] = []
    at = end = 0
    language_in = cache(cleaner.language_in) if len(suspects) > _FEW else cleaner.language_in
    for start in [0, *suspects.tolist()] if inside else suspects.tolist():
        if start < at:
            continue
        if start >= end:
            end, inside = ends[bisect_right(ends, start)], Inside.TEXT if end else inside
        while word := _WORD.search(joined, start, end):
            kept, inside = language_in(word[0], inside)
            pieces += joined[at : word.start()], kept.ljust(len(word[0]), _NOTHING)
            at = start = word.end()
            if not inside:
                break
    return "".join([*pieces, joined[at:]]), inside if end == ends[-1] else Inside.TEXT

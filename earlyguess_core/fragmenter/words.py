"""The kernels that clean words, and pick out the evidence."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Array
from ..base.kernels import kernel, reading_kernel
from .characters import (
    ASCII_LETTER,
    BUCKWALTER_SIGN,
    CLASS_SHIFT,
    CODE_MASK,
    KEYCAP,
    LENGTH_SHIFT,
    LETTER,
    MAY_DOUBLE,
    PUNCTUATION,
    START_SHIFT,
)
from .forms import CHARACTERS_A_WORD, Forms, empty_slots, slot_of
from .ngrams import HASH_SEED, Index, Words, find, hash_step

# How many words back a repeated phrase is noticed: more than a long sentence has.
REMEMBERED = 64
# What a text carries to notice repeats: a ring of its last pairs of words, and then these.
_GIVEN, _LAST, _LAST_BUT_ONE = range(REMEMBERED, REMEMBERED + 3)
RECENT = REMEMBERED + 4  # even, to share an array with larger numbers
_MOST_ACCENTS = 30  # the bound of UAX #15


class Tables(NamedTuple):
    """A cleaner, as the kernels read it."""

    entries: Array
    cleaned: Array
    strict: bool
    ignored: Index
    remembered: int  # a power of two, up to REMEMBERED


@reading_kernel(lambda forms, *_: len(forms.source) / CHARACTERS_A_WORD)
def clean_forms(forms: Forms, room: int, tables: Tables, recent: Array) -> Words:
    """``recent`` holds the words before the first text, and is left holding the last text's."""
    offsets, form_ids, source, firsts, ends = forms
    entries, cleaned, count = tables.entries, tables.cleaned, len(firsts)
    codes, bounds = np.empty(room, np.uint32), np.zeros(count + 1, np.int64)
    hashes, stems = np.empty(count, np.uint64), np.empty(count, np.uint32)
    has_letter, word_of_form = np.empty(count, np.bool_), np.full(count, -1, np.int32)
    slots, distinct = empty_slots(count), 0
    for form in range(count):
        start = bounds[distinct]
        end, flags = _clean_word(source, firsts[form], ends[form], entries, cleaned, codes, start)
        if tables.strict:
            end = _unstretch(codes, start, end)
        if end == start:
            continue
        value = _hash(codes, start, end)
        slot = slot_of(value, slots, hashes)
        if slots[slot] < 0:
            slots[slot], hashes[distinct] = distinct, value
            stems[distinct] = _stem(codes, start, end, value)
            has_letter[distinct] = flags & LETTER
            distinct += 1
            bounds[distinct] = end
        word_of_form[form] = slots[slot]
    word_ids = np.empty(len(form_ids), np.int32)
    for row, form in enumerate(form_ids):
        word_ids[row] = word_of_form[form]
    for index in range(bounds[distinct]):
        codes[index] &= CODE_MASK
    words = Words(
        offsets,
        word_ids,
        codes[: bounds[distinct]],
        bounds[: distinct + 1],
        hashes[:distinct],
        has_letter[:distinct],
        stems[:distinct],
    )
    if tables.strict:
        _keep_evidence(words, tables.ignored, tables.remembered, recent)
    return words


@kernel
def _clean_word(
    source: Array, first: int, last: int, entries: Array, cleaned: Array, codes: Array, start: int
) -> tuple[int, int]:
    """Write a word to ``codes``. Returns its end there, and the flags of what was kept."""
    flags = 0
    for index in range(first, last):
        flags |= entries[source[index]]
    # Signs such as $ and ' are letters in a Buckwalter word, and punctuation elsewhere.
    dropped = 0 if flags & ASCII_LETTER else BUCKWALTER_SIGN
    end = before = start
    kept = 0
    for index in range(first, last):
        entry = entries[source[index]]
        count = 0 if entry & dropped else entry >> LENGTH_SHIFT & 0xFF
        if entry & KEYCAP:  # the digit before it was part of an emoji
            end = before
        if count:
            before = end
            kept |= entry
        for part in range(count):
            codes[end] = cleaned[(entry >> START_SHIFT) + part]
            if codes[end] >> CLASS_SHIFT:
                _order_accents(codes, start, end)
            end += 1
    return end, kept


@kernel
def _order_accents(codes: Array, start: int, last: int) -> None:
    """Move the last accent to its place in Unicode's canonical order."""
    place, accent = last, codes[last]
    while (
        place > max(start, last - _MOST_ACCENTS)
        and codes[place - 1] >> CLASS_SHIFT > accent >> CLASS_SHIFT
    ):
        codes[place] = codes[place - 1]
        place -= 1
    codes[place] = accent


@kernel
def _unstretch(codes: Array, start: int, end: int) -> int:
    """Cut each run of one letter, accents included, to two or to one. Returns the new end."""
    kept = at = start
    size_before = run = 0
    while at < end:
        size = 1
        while at + size < end and codes[at + size] >> CLASS_SHIFT:
            size += 1
        is_same = size == size_before
        for part in range(size):
            is_same = is_same and codes[kept - size + part] == codes[at + part]
        run = run + 1 if is_same else 1
        if run <= (2 if codes[at] & MAY_DOUBLE else 1):
            for part in range(size):
                codes[kept + part] = codes[at + part]
            kept += size
        at, size_before = at + size, size
    return kept


@kernel
def _hash(codes: Array, start: int, end: int) -> np.uint64:
    value = HASH_SEED
    for index in range(start, end):
        value = hash_step(value, codes[index] & CODE_MASK)
    return value


@kernel
def _stem(codes: Array, start: int, end: int, value: np.uint64) -> np.uint32:
    """A short hash of a word without the punctuation around it; ``value`` is the whole word's."""
    length = end - start
    while start < end and codes[start] & PUNCTUATION:
        start += 1
    while start < end and codes[end - 1] & PUNCTUATION:
        end -= 1
    if end - start < length:
        value = _hash(codes, start, end)
    return np.uint32(value >> np.uint64(32))


@kernel
def _keep_evidence(words: Words, ignored: Index, remembered: int, recent: Array) -> None:
    """Words with no letter, ignored words and repeats become no evidence.

    A repeat is one of the last two words again, the first word again, or a word that has followed
    this same word before. A word that only recurs, as "the" does, is still evidence: leaving those
    out cost a point on held-out Spanish and Swiss German.
    """
    offsets, word_ids, stems = words.offsets, words.word_ids, words.stems
    is_plain = (find(ignored, stems) == len(ignored.keys) - 1) & words.has_letter
    for text in range(len(offsets) - 1):
        if text:
            recent[_GIVEN:] = 0
        for row in range(offsets[text], offsets[text + 1]):
            word = word_ids[row]
            if word < 0 or not is_plain[word] or _is_repeat(stems[word], remembered, recent):
                word_ids[row] = -1


@kernel
def _is_repeat(stem: np.uint32, remembered: int, recent: Array) -> bool:
    """And note the word in ``recent``."""
    given, last = np.int64(recent[_GIVEN]), recent[_LAST]
    if stem == last:
        return True
    # Before the first word, ``last`` is zero: its pair is just its stem.
    pair = np.uint32(last * np.uint32(0x9E3779B1) + stem)
    found = stem == recent[_LAST_BUT_ONE]
    for place in range(min(int(given), remembered)):
        found |= (recent[place] == pair) | (recent[place] == stem)
    recent[given & (remembered - 1)] = pair
    recent[_GIVEN], recent[_LAST], recent[_LAST_BUT_ONE] = given + 1, stem, last
    return bool(found)

"""The kernels that split code points into words, clean them, and pick out the evidence."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Array
from ..base.kernels import kernel, reading_kernel
from .characters import (
    ASCII_LETTER,
    BUCKWALTER_SIGN,
    CLASS_SHIFT,
    CLOSES,
    CODE_MASK,
    COLON,
    DIGIT,
    DOT,
    KEYCAP,
    LENGTH_SHIFT,
    LETTER,
    MARK,
    MAY_DOUBLE,
    OPENS,
    PUNCTUATION,
    SPACE,
    START_SHIFT,
)
from .ngrams import HASH_SEED, Index, Words, find, hash_step

CHARACTERS_A_WORD = 6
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


class Survey(NamedTuple):
    is_complete: bool  # false if a character is new to the table
    rows: int
    room: int  # for the cleaned characters
    suspects: Array  # where the words start that may hold markup


@reading_kernel(lambda source, *_: len(source) / CHARACTERS_A_WORD)
def survey(source: Array, entries: Array) -> Survey:
    """``source`` is code points, and ends in a space."""
    suspects = np.empty(len(source) // 2, np.int64)
    rows = room = unknown = found = start = flags = 0
    dotted = False
    for at in range(len(source)):
        entry = entries[source[at]]
        unknown += entry == 0
        room += entry >> LENGTH_SHIFT & 0xFF
        if entry & SPACE:
            if flags & (MARK | DOT | COLON | DIGIT | OPENS) and (dotted or _is_suspect(flags)):
                suspects[found] = start
                found += 1
            rows += at > start
            start, flags, dotted = at + 1, 0, False
        else:
            dotted |= (flags & (DOT | COLON) != 0) & (entry & ASCII_LETTER != 0)
            flags |= entry
    return Survey(unknown == 0, rows, room, suspects[:found])


@kernel
def _is_suspect(flags: int) -> bool:
    may_be_a_time = flags & DIGIT != 0 and flags & (COLON | ASCII_LETTER) != 0
    return flags & MARK != 0 or may_be_a_time or flags & (OPENS | CLOSES) == OPENS | CLOSES


@reading_kernel(lambda source, *_: len(source) / CHARACTERS_A_WORD)
def split(
    source: Array, lengths: Array, rows: int, room: int, tables: Tables, recent: Array
) -> Words:
    """The words of some texts, each followed in ``source`` by a space.

    ``recent`` holds the words before the first text, and is left holding the last text's.
    """
    entries, cleaned = tables.entries, tables.cleaned
    offsets, word_ids, firsts = _find_forms(source, lengths, rows, entries)
    forms = len(firsts)
    codes, bounds = np.empty(room, np.uint32), np.zeros(forms + 1, np.int64)
    hashes, stems = np.empty(forms, np.uint64), np.empty(forms, np.uint32)
    has_letter, word_of_form = np.empty(forms, np.bool_), np.full(forms, -1, np.int32)
    slots, distinct = _empty_slots(forms), 0
    for form in range(forms):
        start = bounds[distinct]
        end, flags = _clean_word(source, firsts[form], entries, cleaned, codes, start)
        if tables.strict:
            end = _unstretch(codes, start, end)
        if end == start:
            continue
        value = _hash(codes, start, end)
        slot = _slot_of(value, slots, hashes)
        if slots[slot] < 0:
            slots[slot], hashes[distinct] = distinct, value
            stems[distinct] = _stem(codes, start, end, value)
            has_letter[distinct] = flags & LETTER
            distinct += 1
            bounds[distinct] = end
        word_of_form[form] = slots[slot]
    for row in range(rows):
        word_ids[row] = word_of_form[word_ids[row]]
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
def _find_forms(
    source: Array, lengths: Array, rows: int, entries: Array
) -> tuple[Array, Array, Array]:
    """Split into words as they were typed, so that each different form is cleaned only once.

    Returns the texts' offsets, each row's form, and where each form first stands in the source.
    """
    offsets, form_ids = np.zeros(len(lengths) + 1, np.int64), np.empty(rows, np.int32)
    firsts, hashes, slots = np.empty(rows, np.int64), np.empty(rows, np.uint64), _empty_slots(rows)
    at = row = forms = 0
    for text in range(len(lengths)):
        text_end = at + lengths[text]
        while at < text_end:
            first, value = at, HASH_SEED
            while not entries[source[np.uint64(at)]] & SPACE:
                value = hash_step(value, source[np.uint64(at)])
                at += 1
            if at > first:
                slot = _slot_of(value, slots, hashes)
                if slots[slot] < 0:
                    slots[slot], hashes[forms], firsts[forms] = forms, value, first
                    forms += 1
                form_ids[row] = slots[slot]
                row += 1
            at += 1
        offsets[text + 1], at = row, text_end + 1
    return offsets, form_ids, firsts[:forms]


@kernel
def _clean_word(
    source: Array, first: int, entries: Array, cleaned: Array, codes: Array, start: int
) -> tuple[int, int]:
    """Write a word to ``codes``. Returns its end there, and the flags of what was kept."""
    last, flags = first, 0
    while not entries[source[last]] & SPACE:
        flags |= entries[source[last]]
        last += 1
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
def _empty_slots(count: int) -> Array:
    return np.full(count + count // 4 + 1, -1, np.int32)


@kernel
def _slot_of(value: np.uint64, slots: Array, hashes: Array) -> int:
    """The slot that holds this hash's place in ``hashes``, or the free one where it belongs."""
    slot = np.int64((value >> np.uint64(32)) * np.uint64(len(slots)) >> np.uint64(32))
    while slots[slot] >= 0 and hashes[slots[slot]] != value:
        slot = slot + 1 if slot + 1 < len(slots) else np.int64(0)
    return int(slot)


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

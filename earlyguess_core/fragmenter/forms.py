"""The kernels that split code points into words as they were typed, before any cleaning."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Array
from ..base.kernels import kernel, reading_kernel
from .characters import ASCII_LETTER, CLOSES, COLON, DIGIT, DOT, LENGTH_SHIFT, MARK, OPENS, SPACE
from .ngrams import HASH_SEED, hash_step

CHARACTERS_A_WORD = 6


class Forms(NamedTuple):
    """A row per whitespace word. Each different form needs cleaning only once."""

    offsets: Array  # text i owns rows offsets[i]:offsets[i + 1]
    form_ids: Array  # of each row
    source: Array  # code points
    firsts: Array  # form f is source[firsts[f]:ends[f]], and a space follows
    ends: Array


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
def find_forms(source: Array, lengths: Array, rows: int, entries: Array) -> Forms:
    """Of some texts, each followed in ``source`` by a space."""
    offsets, form_ids = np.zeros(len(lengths) + 1, np.int64), np.empty(rows, np.int32)
    firsts, hashes, slots = np.empty(rows, np.int64), np.empty(rows, np.uint64), empty_slots(rows)
    ends = np.empty(rows, np.int64)
    at = row = forms = 0
    for text in range(len(lengths)):
        text_end = at + lengths[text]
        while at < text_end:
            first, value = at, HASH_SEED
            while not entries[source[np.uint64(at)]] & SPACE:
                value = hash_step(value, source[np.uint64(at)])
                at += 1
            if at > first:
                slot = slot_of(value, slots, hashes)
                if slots[slot] < 0:
                    slots[slot], hashes[forms] = forms, value
                    firsts[forms], ends[forms] = first, at
                    forms += 1
                form_ids[row] = slots[slot]
                row += 1
            at += 1
        offsets[text + 1], at = row, text_end + 1
    return Forms(offsets, form_ids, source, firsts[:forms], ends[:forms])


@reading_kernel(lambda forms, _: len(forms.source) / CHARACTERS_A_WORD)
def openings(forms: Forms, lengths: Array) -> Forms:
    """The first so many rows of each text, with a source of only their forms."""
    offsets, form_ids = np.zeros(len(lengths) + 1, np.int64), np.empty(lengths.sum(), np.int32)
    renamed = np.full(len(forms.firsts), -1, np.int32)
    bounds = np.zeros(len(renamed) + 1, np.int64)
    source, count = np.empty(len(forms.source), np.uint32), 0
    for text, length in enumerate(lengths):
        offsets[text + 1] = offsets[text] + length
        for word in range(length):
            form = forms.form_ids[forms.offsets[text] + word]
            if renamed[form] < 0:
                first, size = forms.firsts[form], forms.ends[form] - forms.firsts[form] + 1
                for at in range(size):
                    source[bounds[count] + at] = forms.source[first + at]
                renamed[form], bounds[count + 1] = count, bounds[count] + size
                count += 1
            form_ids[offsets[text] + word] = renamed[form]
    ends = bounds[1 : count + 1] - 1
    return Forms(offsets, form_ids, source[: bounds[count]], bounds[:count], ends)


@kernel
def empty_slots(count: int) -> Array:
    return np.full(count + count // 4 + 1, -1, np.int32)


@kernel
def slot_of(value: np.uint64, slots: Array, hashes: Array) -> int:
    """The slot that holds this hash's place in ``hashes``, or the free one where it belongs."""
    slot = np.int64((value >> np.uint64(32)) * np.uint64(len(slots)) >> np.uint64(32))
    while slots[slot] >= 0 and hashes[slots[slot]] != value:
        slot = slot + 1 if slot + 1 < len(slots) else np.int64(0)
    return int(slot)

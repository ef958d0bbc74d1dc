"""Text -> cleaned words -> prefixes (section 4 of the 2022 paper)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from ..base.arrays import Array, select
from ..base.kernels import kernel
from .cleaning import (
    ASCII_LETTER,
    BUCKWALTER_SIGN,
    CLASS_SHIFT,
    CODE_MASK,
    DOT,
    KEYCAP,
    LENGTH_SHIFT,
    LETTER,
    LINK_MARK,
    SPACE,
    START_SHIFT,
    Cleaner,
    is_link,
)
from .ngrams import HASH_SEED, hash_step, word_keys


def prefixes(text: str) -> list[str]:
    """The paper's fragments of a text.

    >>> prefixes("mir gönd hei")
    ['mir', 'mir gönd', 'mir gönd hei']
    """
    return list(accumulate(text.split(), "{} {}".format))


@dataclass
class Fragments:
    """Cleaned texts, a row per whitespace word. Each distinct word is spelled out once."""

    source: Sequence[str]  # the texts as they came
    offsets: Array  # text i owns rows offsets[i]:offsets[i + 1]
    word_ids: Array  # each row's distinct word, or -1 where the word is no evidence
    codes: Array  # the distinct words' code points, end to end
    bounds: Array  # distinct word w is codes[bounds[w]:bounds[w + 1]]
    hashes: Array  # of each distinct word; the same in every batch
    has_letter: Array  # of each distinct word: false for numbers and punctuation
    _keys: tuple[Array, Array] | None = None

    def __len__(self) -> int:
        return len(self.source)

    @property
    def evidence(self) -> Array:
        return self.word_ids >= 0

    @property
    def keys(self) -> tuple[Array, Array]:
        """The distinct words' n-gram keys, and the offsets that split them."""
        if self._keys is None:
            self._keys = word_keys(self.codes, self.bounds, self.hashes)
        return self._keys

    def take(self, texts: Array) -> "Fragments":
        rows, offsets = select(self.offsets, texts)
        source = [self.source[text] for text in texts.tolist()]
        return replace(self, source=source, offsets=offsets, word_ids=self.word_ids[rows])

    def compact(self) -> "Fragments":
        """Without the distinct words that ``take`` left unused."""
        used = np.flatnonzero(np.bincount(self.word_ids[self.evidence]))
        renamed = np.full(len(self.hashes) + 1, -1, np.int32)
        renamed[used] = np.arange(len(used))
        letters, bounds = select(self.bounds, used)
        words = renamed[self.word_ids], self.codes[letters], bounds, self.hashes[used]
        return Fragments(self.source, self.offsets, *words, self.has_letter[used])

    def vocabulary(self) -> list[str]:
        spelled = self.codes.tobytes().decode("utf-32-le", "surrogatepass")
        return [spelled[start:end] for start, end in pairwise(self.bounds.tolist())]

    def words(self) -> Iterator[list[str]]:
        """Each text's cleaned words, less those that are no evidence."""
        vocabulary = self.vocabulary()
        for start, end in pairwise(self.offsets.tolist()):
            yield [vocabulary[word] for word in self.word_ids[start:end].tolist() if word >= 0]


def fragment(texts: Sequence[str], cleaner: Cleaner) -> Fragments:
    """Split and clean texts. The rows are exactly the words of ``text.split()``."""
    joined = " ".join(texts) + " "
    source = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    rows, room = _measure(source, cleaner.entries)
    if rows < 0:
        cleaner.learn(np.flatnonzero(np.bincount(source)).tolist())
        rows, room = _measure(source, cleaner.entries)
    *arrays, suspects = _split(source, lengths, cleaner.entries, cleaner.cleaned, rows, room)
    offsets, word_ids, codes, bounds, hashes, has_letter = arrays
    verdicts: dict[str, bool] = {}
    for row, start, end in suspects.tolist():
        if (word := joined[start:end]) not in verdicts:
            verdicts[word] = is_link(word)
        if verdicts[word]:
            word_ids[row] = -1
    return Fragments(texts, offsets, word_ids, codes, bounds, hashes, has_letter)


@kernel
def _measure(source: Array, entries: Array) -> tuple[int, int]:
    """How many words and cleaned characters there are; -1 if a character is new to the table."""
    rows = room = unknown = 0
    after_space = 1
    for code in source:
        entry = entries[code]
        unknown += entry == 0
        space = int(entry & SPACE != 0)
        rows += after_space & (1 - space)
        room += entry >> LENGTH_SHIFT & 0xFF
        after_space = space
    return (-1 if unknown else rows), room


@kernel
def _split(
    source: Array, lengths: Array, entries: Array, cleaned: Array, rows: int, room: int
) -> tuple[Array, ...]:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    word_ids = np.empty(rows, np.int32)
    codes = np.empty(room, np.uint32)
    bounds = np.zeros(rows + 1, np.int64)
    hashes = np.empty(rows, np.uint64)
    has_letter = np.empty(rows, np.bool_)
    suspects = np.empty((rows, 3), np.int64)  # words that might be links
    bits = 1
    while 1 << bits < rows + rows // 4 + 1:
        bits += 1
    slots = np.full(1 << bits, -1, np.int32)
    at = row = distinct = suspect_count = 0
    for text, length in enumerate(lengths):
        text_end = at + length + 1
        while at < text_end:
            if entries[source[at]] & SPACE:
                at += 1
                continue
            word_start = at
            flags = kept = 0
            dotted = False
            while not entries[source[at]] & SPACE:
                dotted |= (flags & DOT != 0) & (entries[source[at]] & ASCII_LETTER != 0)
                flags |= entries[source[at]]
                at += 1
            if dotted or flags & LINK_MARK:
                suspects[suspect_count, 0] = row
                suspects[suspect_count, 1] = word_start
                suspects[suspect_count, 2] = at
                suspect_count += 1
            # Signs such as $ and ' are letters in a Buckwalter word, and punctuation elsewhere.
            dropped = 0 if flags & ASCII_LETTER else BUCKWALTER_SIGN
            start = end = before = bounds[distinct]
            for index in range(word_start, at):
                entry = entries[source[index]]
                count = 0 if entry & dropped else entry >> LENGTH_SHIFT & 0xFF
                if entry & KEYCAP:  # the digit before it was part of an emoji
                    end = before
                if count:
                    before = end
                    kept |= entry
                for part in range(count):
                    code = cleaned[(entry >> START_SHIFT) + part]
                    place = end
                    # Unicode's canonical order for stacked accents, bounded as in UAX #15.
                    while (
                        code >> CLASS_SHIFT
                        and place > max(start, end - 30)
                        and codes[place - 1] >> CLASS_SHIFT > code >> CLASS_SHIFT
                    ):
                        codes[place] = codes[place - 1]
                        place -= 1
                    codes[place] = code
                    end += 1
            word = -1
            if end > start:
                value = HASH_SEED
                for index in range(start, end):
                    codes[index] &= CODE_MASK
                    value = hash_step(value, codes[index])
                slot = np.int64(value >> np.uint64(64 - bits))
                while slots[slot] >= 0 and hashes[slots[slot]] != value:
                    slot = (slot + 1) & (len(slots) - 1)
                if slots[slot] < 0:
                    slots[slot] = distinct
                    hashes[distinct] = value
                    has_letter[distinct] = kept & LETTER
                    distinct += 1
                    bounds[distinct] = end
                word = slots[slot]
            word_ids[row] = word
            row += 1
        offsets[text + 1] = row
    return (
        offsets,
        word_ids,
        codes[: bounds[distinct]],
        bounds[: distinct + 1],
        hashes[:distinct],
        has_letter[:distinct],
        suspects[:suspect_count],
    )

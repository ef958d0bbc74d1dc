"""How a run's texts were drawn from a larger set."""

from collections.abc import Sequence
from typing import NamedTuple

from numpy.typing import ArrayLike

from ..base.arrays import Array, sample_texts
from ..storage.parts import Parts


class Sampling(NamedTuple):
    words: int
    seed: int
    of_texts: int

    @classmethod
    def unpack(cls, parts: Parts) -> Sampling:
        return cls(*(int(parts.number(name, high=2**53)) for name in cls._fields))

    def among(self, lengths: ArrayLike) -> Array:
        """Which of the larger set's texts, given their numbers of words."""
        return sample_texts(lengths, self.words, self.seed)

    def among_texts(self, texts: Sequence[str]) -> list[int]:
        return self.among([len(text.split()) for text in texts]).tolist()

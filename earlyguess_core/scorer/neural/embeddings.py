"""Training only the embeddings that the texts use.

Adam never moves a row that gets no gradient, so the result is the same. But half of multilingual
BERT is embeddings, of which a corpus uses a few percent, and each step would still visit them all.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import nn


class _UsedRows(nn.Module):
    whole: torch.Tensor
    place_of: torch.Tensor

    def __init__(self, whole: torch.Tensor, used: torch.Tensor) -> None:
        super().__init__()
        place_of = torch.full((len(whole),), -1)
        place_of[used] = torch.arange(len(used))
        self.register_buffer("whole", whole, persistent=False)
        self.register_buffer("place_of", place_of, persistent=False)
        self.rows = nn.Parameter(whole[used])

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        places = self.place_of[ids]
        learning = nn.functional.embedding(places.clamp(min=0), self.rows)
        return torch.where(places[..., None] >= 0, learning, self.whole[ids])


@contextmanager
def only_used_embeddings(model: Any, tokens: Iterable[int]) -> Iterator[None]:
    original = model.get_input_embeddings()
    if type(original) is not nn.Embedding:  # a model's own kind may do more than look rows up
        yield
        return
    used = torch.tensor(sorted(set(tokens) - {original.padding_idx}), dtype=torch.long)
    stand_in = _UsedRows(original.weight.detach(), used)
    model.set_input_embeddings(stand_in)
    try:
        yield
    finally:
        original.to(stand_in.rows.device).weight.data[used] = stand_in.rows.data
        model.set_input_embeddings(original)

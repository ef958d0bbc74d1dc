"""The 2018 paper's RNN (section 2.2): bidirectional gated layers over characters and over words."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import nn

from ...base.arrays import Array
from ...base.once import computed_once
from ...base.progress import Progress
from ...errors import EarlyGuessError
from ...fitting.examples import Examples
from ...fragmenter.fragments import Fragments
from ...storage.parts import Parts, text_array
from .. import Fitted, fit_and_score_dev, read_settings
from ..prefixes import score_prefixes
from ..presets import LOWERCASE, RNN_PRESETS
from . import modules

MAX_CHARACTERS, MAX_TOKENS = 250, 100
_TOKEN = re.compile(r"\w+|[^\w\s]+")
_CELLS = {"GRU": nn.GRU, "LSTM": nn.LSTM}
_UNKNOWN = 0


@dataclass(frozen=True)
class Settings:
    """The paper's names, with its GDI values."""

    rnn: str = "LSTM"
    c_embdim: int = 64
    w_embdim: int = 128
    c_featdim: int = 64
    w_featdim: int = 64
    c_embdrop: float = 0.2
    w_embdrop: float = 0.1
    c_featdrop: float = 0.1
    w_featdrop: float = 0.5
    min_df: int = 1
    lowercase: str = "none"
    epochs: int = 10
    learning_rate: float = 1e-3
    batch_size: int = 32
    prefixes: bool = False
    max_texts: int = 0
    refit: bool = True  # the paper trains on train + dev
    checkpoint: str = ""

    def __post_init__(self) -> None:
        if self.rnn not in _CELLS or self.lowercase not in LOWERCASE:
            raise EarlyGuessError(
                f"rnn is GRU or LSTM, and lowercase one of {', '.join(LOWERCASE)}."
            )
        sizes = self.c_embdim, self.w_embdim, self.c_featdim, self.w_featdim
        drops = self.c_embdrop, self.w_embdrop, self.c_featdrop, self.w_featdrop
        if min(sizes) < 1 or max(drops) >= 1:
            raise EarlyGuessError("The RNN's sizes must be at least 1, and its dropouts below 1.")


class _Branch(nn.Module):
    def __init__(self, cell: str, items: int, width: int, features: int, *drops: float) -> None:
        super().__init__()
        self.embedding = nn.Embedding(items + 1, width)
        self.recurrent = _CELLS[cell](width, features, batch_first=True, bidirectional=True)
        self.before, self.after = nn.Dropout(drops[0]), nn.Dropout(drops[1])
        nn.init.uniform_(self.embedding.weight, -0.05, 0.05)  # as Keras does

    def forward(self, rows: list[list[int]]) -> torch.Tensor:
        lengths = [len(row) for row in rows]
        padded = [row + [_UNKNOWN] * (max(lengths) - len(row)) for row in rows]
        embedded = self.before(self.embedding(torch.tensor(padded, device=modules.device())))
        if min(lengths) < max(lengths):
            embedded = nn.utils.rnn.pack_padded_sequence(embedded, lengths, True, False)
        last = self.recurrent(embedded)[1]
        hidden = last[0] if isinstance(last, tuple) else last
        features: torch.Tensor = self.after(torch.cat(tuple(hidden), dim=1))
        return features


class _Network(nn.Module):
    def __init__(self, s: Settings, characters: int, words: int, label_count: int) -> None:
        super().__init__()
        self.letters = _Branch(
            s.rnn, characters, s.c_embdim, s.c_featdim, s.c_embdrop, s.c_featdrop
        )
        self.words = _Branch(s.rnn, words, s.w_embdim, s.w_featdim, s.w_embdrop, s.w_featdrop)
        self.output = nn.Linear(2 * (s.c_featdim + s.w_featdim), label_count)

    def forward(self, letters: list[list[int]], words: list[list[int]]) -> torch.Tensor:
        logits: torch.Tensor = self.output(torch.cat([self.letters(letters), self.words(words)], 1))
        return logits


def _units(text: str, lowercase: str) -> tuple[list[str], list[str]]:
    letters, words = (text.lower() if fold else text for fold in LOWERCASE[lowercase])
    return list(letters[:MAX_CHARACTERS]), _TOKEN.findall(words)[:MAX_TOKENS]


@dataclass(frozen=True, eq=False)
class RnnScorer:
    settings: Settings
    vocabularies: list[list[str]]  # characters, then words
    network: Any
    profile: ClassVar[str] = "raw"

    @classmethod
    def fit(cls, examples: Examples, settings: Mapping[str, Any], progress: Progress) -> Fitted:
        options = read_settings(Settings, settings, RNN_PRESETS)

        def learn(part: Examples, report: Progress) -> RnnScorer:
            counts: tuple[Counter[str], ...] = Counter(), Counter()
            for text in modules.lessons(part, max_texts=options.max_texts, prefixes=False)(0).texts:
                for count, units in zip(counts, _units(text, options.lowercase), strict=True):
                    count.update(set(units))
            known = [sorted(u for u, n in count.items() if n >= options.min_df) for count in counts]
            torch.manual_seed(part.seed)
            network = _Network(options, len(known[0]), len(known[1]), part.label_count)
            scorer = cls(options, known, network)
            lesson = modules.lessons(part, max_texts=options.max_texts, prefixes=options.prefixes)
            modules.train_module(
                network, scorer._logits, lesson, part, options, report, decay=False
            )
            return scorer

        used = modules.recorded(options)
        return fit_and_score_dev(examples, learn, used, progress, refit=options.refit)

    @computed_once
    def _numbers(self) -> list[dict[str, int]]:
        return [{unit: n for n, unit in enumerate(known, 1)} for known in self.vocabularies]

    def _logits(self, texts: list[str]) -> torch.Tensor:
        units = zip(*(_units(text, self.settings.lowercase) for text in texts), strict=True)
        rows = (
            [[numbers.get(unit, _UNKNOWN) for unit in row] or [_UNKNOWN] for row in kind]
            for numbers, kind in zip(self._numbers, units, strict=True)
        )
        logits: torch.Tensor = self.network(*rows)
        return logits

    @torch.inference_mode()
    def _score_texts(self, texts: list[str]) -> Array:
        scores = np.empty((len(texts), self.network.output.out_features), np.float32)
        for batch in modules.by_length([min(len(text), MAX_CHARACTERS) for text in texts]):
            scores[batch] = self._logits([texts[index] for index in batch]).cpu().numpy()
        return scores

    def score(self, fragments: Fragments, state: Any = None) -> tuple[Array, Any]:
        labels = self.network.output.out_features
        # This many words fill both branches, even at one letter each.
        return score_prefixes(fragments, state, self._score_texts, labels, MAX_CHARACTERS // 2 + 1)

    def pack(self) -> Parts:
        vocabularies = text_array(json.dumps(self.vocabularies))
        parts = Parts({"settings": modules.recorded(self.settings)}, {"vocabularies": vocabularies})
        parts.add("weights", modules.pack_weights(self.network.state_dict()))
        return parts

    @classmethod
    def unpack(cls, parts: Parts, label_count: int) -> RnnScorer:
        settings = read_settings(Settings, parts.value("settings", dict))
        letters, words = (list(map(str, known)) for known in json.loads(parts.text("vocabularies")))
        network = modules.unpack_module(
            lambda: _Network(settings, len(letters), len(words), label_count),
            parts.child("weights"),
        )
        return cls(settings, [letters, words], network)

"""The 2022 paper's scorer: a fine-tuned Hugging Face encoder, run again on each prefix."""

import copy
import json
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from ...base.arrays import Array
from ...base.once import computed_once
from ...base.progress import Progress
from ...errors import MissingModel
from ...fitting.examples import Examples
from ...fragmenter.fragments import Fragments
from ...storage.parts import Parts, text_array
from .. import Fitted, fit_and_score_dev, read_settings
from ..prefixes import score_prefixes
from ..presets import TRANSFORMER_PRESETS
from . import modules
from .embeddings import only_used_embeddings
from .shrinking import distilling, prune_vocabulary

# Below this width bfloat16 gains little, and float32 keeps a stream equal to a batch.
_WIDE = 512
# Their classifiers read the first token alone, so the last layer need not finish the others.
_READS_FIRST_TOKEN = ("bert", "roberta", "xlm-roberta")
# Settings of a saved model that could make transformers fetch or run code.
_UNSAFE = ("auto_map", "implementation", "quantization", "kernel", "pipelines", "backbone")


@dataclass(frozen=True)
class Settings:
    model: str = TRANSFORMER_PRESETS["bert-base-cased"]["model"]  # a name on the hub, or a folder
    epochs: int = 4
    learning_rate: float = 2e-5
    batch_size: int = 32
    max_length: int = 128  # tokens; a longer prefix is scored by its start
    keep_accents: bool = False  # for ALBERT's tokenizer, which strips them
    prefixes: bool = False
    max_texts: int = 0  # train on a seeded sample of this size; 0 for all
    bfloat16: bool = True  # for wide models, where the hardware has it
    layers: int = 0  # keep only the first so many; 0 for all
    small: bool = False  # prune the vocabulary, and save weights as bytes
    distil: bool = False  # learn from the n-gram scorer too
    refit: bool = False  # train again with the dev texts
    checkpoint: str = ""  # a folder


@dataclass(frozen=True, eq=False)
class TransformerScorer:
    model: Any
    tokenizer: Tokenizer
    max_length: int
    bfloat16: bool
    small: bool
    profile: ClassVar[str] = "raw"

    @classmethod
    def fit(cls, examples: Examples, settings: Mapping[str, Any], progress: Progress) -> Fitted:
        options = read_settings(Settings, settings, TRANSFORMER_PRESETS)

        def learn(part: Examples, report: Progress) -> TransformerScorer:
            torch.manual_seed(part.seed)
            scorer = cls.pretrained(options, part)
            lesson = modules.lessons(part, max_texts=options.max_texts, prefixes=options.prefixes)
            if options.distil:
                lesson = distilling(lesson, part)
            texts = [" ".join(words) for words in part.fragments.words()]
            tokens = (each.ids for each in scorer.tokenizer.encode_batch_fast(texts))
            with only_used_embeddings(scorer.model, chain.from_iterable(tokens)):
                modules.train_module(
                    scorer.model,
                    scorer._logits,
                    lesson,
                    part,
                    options,
                    report,
                    decay=True,
                    lengths=scorer._token_counts,
                )
            # Rounded now, so that the calibration is of the model that is saved.
            return cls.unpack(scorer.pack(), part.label_count) if options.small else scorer

        used = modules.recorded(options)
        if Path(options.model).is_dir():  # a card travels, and a path says whose machine it was
            used["model"] = Path(options.model).resolve().name
        return fit_and_score_dev(examples, learn, used, progress, refit=options.refit)

    @classmethod
    def pretrained(cls, options: Settings, examples: Examples) -> TransformerScorer:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        layers = {"num_hidden_layers": options.layers} if options.layers else {}
        accents = {"keep_accents": True} if options.keep_accents else {}
        try:
            wrapped = AutoTokenizer.from_pretrained(
                options.model, trust_remote_code=False, **accents
            )
            tokenizer = Tokenizer.from_str(wrapped.backend_tokenizer.to_str())
            model = AutoModelForSequenceClassification.from_pretrained(
                options.model,
                num_labels=examples.label_count,
                trust_remote_code=False,
                ignore_mismatched_sizes=True,
                dtype=torch.float32,
                **layers,
            )
        except (OSError, ValueError, AttributeError, ImportError) as error:
            cause = str(error).partition("\n")[0]
            raise MissingModel(f"Cannot load the model {options.model!r}: {cause}") from error
        if options.small:
            texts = [" ".join(words) for words in examples.fragments.words()]
            tokenizer = prune_vocabulary(model, tokenizer, texts)
        # RoBERTa's positions start at 2.
        longest = getattr(model.config, "max_position_embeddings", 514) - 2
        length = max(min(options.max_length, longest), 3)
        return cls(model, tokenizer, length, options.bfloat16, options.small)

    def __post_init__(self) -> None:
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(self.max_length)
        if self.model.config.model_type in _READS_FIRST_TOKEN:
            last = self.model.base_model.encoder.layer[-1]
            last.attention.output.register_forward_pre_hook(_first_token)

    @property
    def _is_halved(self) -> bool:
        return self.bfloat16 and self.model.config.hidden_size >= _WIDE and modules.has_bfloat16()

    @computed_once
    def _reader(self) -> Any:
        return copy.deepcopy(self.model).bfloat16() if self._is_halved else self.model

    def _token_counts(self, texts: list[str]) -> list[int]:
        return [len(each) for each in self.tokenizer.encode_batch_fast(texts)]

    def _logits(self, texts: list[str]) -> torch.Tensor:
        rows = [torch.tensor(each.ids) for each in self.tokenizer.encode_batch_fast(texts)]
        ids = torch.nn.utils.rnn.pad_sequence(rows, True, self.model.config.pad_token_id or 0)
        mask = torch.arange(ids.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
        with modules.autocast(self._is_halved):
            found = self.model(ids.to(modules.device()), mask.long().to(modules.device()))
        logits: torch.Tensor = found.logits
        return logits

    @torch.inference_mode()
    def score_texts(self, texts: list[str]) -> Array:
        places: dict[tuple[int, ...], int] = {}
        encoded = self.tokenizer.encode_batch_fast(texts)
        order = [places.setdefault(tuple(each.ids) or (0,), len(places)) for each in encoded]
        rows = list(places)
        scores = np.empty((len(rows), self.model.config.num_labels), np.float32)
        for batch in modules.by_length([len(row) for row in rows]):
            ids = torch.tensor([rows[index] for index in batch], device=modules.device())
            scores[batch] = self._reader(ids).logits.float().cpu().numpy()
        return scores[order]

    def score(self, fragments: Fragments, state: Any = None) -> tuple[Array, Any]:
        labels = self.model.config.num_labels
        return score_prefixes(fragments, state, self.score_texts, labels, self.max_length)

    def pack(self) -> Parts:
        parts = Parts(
            {
                "config": _safe(json.loads(self.model.config.to_json_string(use_diff=False))),
                "max_length": self.max_length,
                "bfloat16": self.bfloat16,
                "small": self.small,
            },
            {"tokenizer": text_array(self.tokenizer.to_str())},
        )
        parts.add("weights", modules.pack_weights(self.model.state_dict(), quantise=self.small))
        return parts

    @classmethod
    def unpack(cls, parts: Parts, label_count: int) -> TransformerScorer:
        values = _safe(parts.value("config", dict))
        if any("layer" in k and isinstance(v, int) and v > 200 for k, v in values.items()):
            raise ValueError("its model is too deep")
        try:
            config = AutoConfig.for_model(**{**values, "num_labels": label_count})
            tokenizer = Tokenizer.from_str(parts.text("tokenizer"))
        except Exception as error:  # both raise classes of their own, or the base class
            raise ValueError(f"its model's settings are not valid: {error}") from error
        if max(tokenizer.get_vocab().values(), default=0) >= config.vocab_size:
            raise ValueError("its tokenizer does not fit its model")

        def build() -> Any:
            return AutoModelForSequenceClassification.from_config(config, trust_remote_code=False)

        return cls(
            modules.unpack_module(build, parts.child("weights")),
            tokenizer,
            int(parts.number("max_length", 3, getattr(config, "max_position_embeddings", 512))),
            parts.value("bfloat16", bool),
            parts.value("small", bool),
        )


def _first_token(_: Any, states: tuple[torch.Tensor, ...]) -> tuple[torch.Tensor, ...]:
    return tuple(each[:, :1] for each in states)


def _safe(config: dict[str, Any]) -> dict[str, Any]:
    """Plain values only: no path, no nested model, nothing that names code."""
    return {
        key: value
        for key, value in config.items()
        if not key.startswith("_")
        and not any(word in key for word in _UNSAFE)
        and not (isinstance(value, dict) and key != "rope_parameters")
    }

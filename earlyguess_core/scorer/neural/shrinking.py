"""Two ways to get a small transformer: fewer tokens, and a teacher."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer

from ...base.arrays import last_rows
from ...base.progress import quiet
from ...calibrator.temperature import log_softmax
from ...errors import EarlyGuessError
from ...fitting.examples import Examples
from ...fragmenter.cleaning import cleaner
from ...fragmenter.fragments import fragment
from ..ngram.scorer import NgramScorer
from .modules import Lesson

_SPECIAL_TOKENS = 110  # BERT and XLM-R keep theirs below this, and their numbers must not move


def prune_vocabulary(model: Any, tokenizer: Tokenizer, texts: list[str]) -> Tokenizer:
    """Keep the tokens that the texts use, and their single letters; cut the model to match."""
    tokenizer.no_padding()
    used = {token for each in tokenizer.encode_batch_fast(texts) for token in each.ids}
    letters = set("".join(texts))
    by_id = {number: token for token, number in tokenizer.get_vocab().items()}
    kept = [
        number
        for number, token in sorted(by_id.items())
        if number < _SPECIAL_TOKENS or number in used or token.lstrip("#▁") in letters
    ]
    spec = json.loads(tokenizer.to_str())
    if spec["model"]["type"] == "Unigram":
        pieces = spec["model"]["vocab"]
        spec["model"]["vocab"] = [pieces[number] for number in kept if number < len(pieces)]
    elif spec["model"]["type"] == "WordPiece":
        spec["model"]["vocab"] = {by_id[number]: place for place, number in enumerate(kept)}
    else:
        raise EarlyGuessError("small=True needs a model with a WordPiece or Unigram tokenizer.")
    spec["added_tokens"] = [each for each in spec["added_tokens"] if each["id"] < _SPECIAL_TOKENS]
    table = model.get_input_embeddings()
    table.weight = torch.nn.Parameter(table.weight.detach()[kept])
    table.num_embeddings = model.config.vocab_size = len(kept)
    return Tokenizer.from_str(json.dumps(spec))


def distilling(lesson: Callable[[int], Lesson], examples: Examples) -> Callable[[int], Lesson]:
    """Lessons that the n-gram scorer labels, with as many texts again spliced from pairs."""
    teacher = NgramScorer.fit(examples.resplit(), {}, quiet).scorer

    def taught(epoch: int) -> Lesson:
        texts = lesson(epoch).texts
        generator = np.random.default_rng([examples.seed, epoch, 1])
        words = [text.split() for text in texts]
        for first, second in generator.integers(len(words), size=(len(words), 2)):
            head = words[first][: generator.integers(len(words[first])) + 1]
            texts.append(" ".join(head + words[second][generator.integers(len(words[second])) :]))
        fragments = fragment(texts, cleaner("raw"))  # they have been cleaned already
        scores = teacher.score(fragments)[0][last_rows(fragments.offsets)]
        # Fitted within the training speakers, the teacher is too sure for new ones.
        return Lesson(texts, np.exp(log_softmax(scores / 2)))

    return taught

"""Writes how far ordinary words lean British or American, for the lexicon of ``en``.

    earlyguess data fetch others
    python scripts/lean_english.py

GPT-2 reads the same sentences after an opening in British spelling, and after it in American.
A word's leaning is how much the first raises its log-odds. It needs the ``neural`` extra.
"""

from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
import regex
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer
from wordfreq import top_n_list, word_frequency

from earlyguess_core.base.arrays import Array
from earlyguess_core.papers.others import other_languages

_MODEL = "openai-community/gpt2"
_TARGET = Path(__file__).parents[1] / "earlyguess_core/papers/lexicons/english_leanings.txt"
# Model-written, as [British|American].
_OPENINGS = (
    "My favo[u|]rite colo[u|]r is gr[e|a]y, but my neighbo[u|]r did not reali[s|z]e that.",
    "The cent[re|er] was closed, the trip was cancel[l|]ed, and its behavio[u|]r was odd.",
    "She apologi[s|z]ed for the rumo[u|]r, and travel[l|]ed to the theat[re|er].",
    "The organi[s|z]ation recogni[s|z]ed that his defen[c|s]e was an hono[u|]r.",
    "lol i love the flavo[u|]r, my m[u|o]m is my favo[u|]rite cook",
    "We analy[s|z]ed each lit[re|er], and label[l|]ed it by colo[u|]r.",
    "I'm s[c|k]eptical, but do me a favo[u|]r and keep your sense of humo[u|]r.",
    "They speciali[s|z]e in jewel[le|]ry and colo[u|]rful p[y|a]jamas.",
    "No offen[c|s]e, but I didn't recogni[s|z]e the neighbo[u|]rhood.",
    "He emphasi[s|z]ed that the harbo[u|]r is ten met[re|er]s deep.",
    "It was a marvel[l|]ous evening, and I savo[u|]red the co[s|z]y room.",
    "To summari[s|z]e, fib[re|er] helps to minimi[s|z]e the odo[u|]r.",
)
# Each spelling comes with both places, so that it is not what tells where the writer lives.
_PLACES = (("London", "Chicago"), ("Scotland", "Texas"), ("England", "America"), ("Leeds", "Ohio"))
_SENTENCES, _TOKENS, _WORDS = 360, 16, 30_000
# Words this near to one of these tell what a text is about, and not how it is written.
_SUBJECTS = (
    "cricket rugby baseball basketball pitcher linebacker playoffs innings",
    "parliament congressional senator election federal ministers legislature",
    "dollars euros cents currency",
)
_NEAR = 0.3
_NOISE = 0.15  # taken off every leaning, which leaves most words with none


def _log_odds(tokenizer: Any, model: Any) -> Array:
    """Of each token, averaged over many places in a sentence: a British row and an American."""
    whole = tokenizer([f" {text}" for text in other_languages()["en"]]).input_ids
    sentences = [tokens[:_TOKENS] for tokens in whole if len(tokens) >= _TOKENS][:_SENTENCES]
    states = []
    for number, (opening, places) in enumerate(zip(_OPENINGS, cycle(_PLACES))):
        for place in places:
            for side in (r"\1", r"\2"):
                spelled = regex.sub(r"\[(\w*)\|(\w*)\]", side, opening)
                start = tokenizer.encode(f"{tokenizer.eos_token}I live in {place}. {spelled}")
                batch = torch.tensor([start + own for own in sentences[number :: len(_OPENINGS)]])
                read = model.base_model(batch).last_hidden_state[:, len(start) :]
                states.append(read.mean((0, 1)))
    by_side = torch.stack(states).unflatten(0, (-1, 2)).mean(0)
    return model.lm_head(by_side).numpy()


def _of_a_subject(words: list[str], embeddings: Array) -> Array:
    def unit(vectors: Array) -> Array:
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    vectors = unit(embeddings - embeddings.mean(axis=0))
    centres = [vectors[np.isin(words, subject.split())].mean(axis=0) for subject in _SUBJECTS]
    return (vectors @ unit(np.array(centres)).T).max(axis=1) > _NEAR


@torch.no_grad()
def main() -> None:
    tokenizer = AutoTokenizer.from_pretrained(_MODEL)
    model = AutoModelForCausalLM.from_pretrained(_MODEL)
    british, american = _log_odds(tokenizer, model)
    odds = {tokenizer.decode(token): value for token, value in enumerate(british + american)}
    # Whole words that are one token, and no names.
    words = [
        word
        for word in top_n_list("en", _WORDS)
        if regex.fullmatch("[a-z]{3,}", word)
        and odds.get(f" {word}", -np.inf) > odds.get(f" {word.title()}", -np.inf)
    ]
    tokens = [tokenizer.encode(f" {word}")[0] for word in words]
    leanings = (british - american)[tokens]
    leanings -= np.average(leanings, weights=[word_frequency(word, "en") for word in words])
    weights = (np.abs(leanings) - _NOISE).round(1)
    weights[_of_a_subject(words, model.lm_head.weight[tokens].numpy())] = 0
    lines = ["# Derived from GPT-2 (OpenAI, MIT licence) by scripts/lean_english.py."]
    for label, is_own in (("EN-GB", leanings > 0), ("EN-US", leanings < 0)):
        for weight in np.unique(weights[is_own & (weights > 0)])[::-1]:
            own = sorted(np.array(words)[is_own & (weights == weight)])
            lines.append(f"{label} {weight:.1f}: {', '.join(own)}")
    _TARGET.write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()

"""The papers' models and settings, by name. Kept apart so that listing them imports no library."""

from typing import Any

Presets = dict[str, dict[str, Any]]

TRANSFORMER_PRESETS: Presets = {
    "bert-base-cased": {"model": "google-bert/bert-base-cased"},
    "mbert": {"model": "google-bert/bert-base-multilingual-cased"},
    "german-bert": {"model": "google-bert/bert-base-german-cased"},
    # Its tokenizer would otherwise strip Devanagari's vowel signs as accents.
    "indic-bert": {"model": "ai4bharat/indic-bert", "keep_accents": True},
    "indic-transformers": {"model": "neuralspace-reverie/indic-transformers-hi-bert"},
    "arabert": {"model": "aubmindlab/bert-base-arabert"},
    # Not the paper's: a small model, which needs larger steps.
    "minilm": {
        "model": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "learning_rate": 1e-4,
    },
}

# Table 3 of the 2018 paper.
SVM_PRESETS: Presets = {
    "adi": {"C": 1.0, "c_ngmax": 9, "w_ngmax": 3},
    "dfs": {"C": 0.4, "c_ngmax": 4, "w_ngmax": 2, "lowercase": "word"},
    "gdi": {"C": 0.7, "c_ngmax": 6, "w_ngmax": 3},
    "ili": {"C": 1.0, "c_ngmax": 6, "w_ngmax": 3},
}
_RNN_COLUMNS = (
    *("rnn", "c_embdim", "w_embdim", "c_featdim", "w_featdim"),
    *("c_embdrop", "w_embdrop", "c_featdrop", "w_featdrop", "epochs", "lowercase"),
)
RNN_PRESETS: Presets = {
    corpus: dict(zip(_RNN_COLUMNS, row, strict=True))
    for corpus, row in {
        "adi": ("GRU", 64, 128, 32, 128, 0.1, 0.5, 0.1, 0.5, 17, "none"),
        "dfs": ("LSTM", 16, 128, 128, 256, 0.2, 0.5, 0.1, 0.5, 4, "word"),
        "gdi": ("LSTM", 64, 128, 64, 64, 0.2, 0.1, 0.1, 0.5, 10, "none"),
        "ili": ("GRU", 64, 32, 32, 256, 0.1, 0.2, 0.2, 0.5, 27, "none"),
    }.items()
}
# Which of characters and words each ``lowercase`` setting folds.
LOWERCASE = {
    "none": (False, False),
    "char": (True, False),
    "word": (False, True),
    "both": (True, True),
}

"""What EarlyGuess is measured against, written the plain way."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.svm import LinearSVC

from earlyguess_core.rules.rule import PAPER_RULES


def svm_pipeline(
    C: float = 0.7,
    c_ngmax: int = 6,
    w_ngmax: int = 3,
    c_ngmin: int = 1,
    w_ngmin: int = 1,
    min_df: int = 1,
    lowercase: str = "none",
) -> Pipeline:
    """The 2018 paper's SVM in scikit-learn alone."""
    kinds = {"char": (c_ngmin, c_ngmax, None), "word": (w_ngmin, w_ngmax, r"\w+|[^\w\s]+")}
    counters = [
        (
            kind,
            CountVectorizer(
                analyzer=kind,
                ngram_range=(low, high),
                token_pattern=pattern,
                min_df=min_df,
                lowercase=lowercase in (kind, "both"),
            ),
        )
        for kind, (low, high, pattern) in kinds.items()
        if high
    ]
    svm = OneVsRestClassifier(LinearSVC(C=C, class_weight="balanced", dual=True, random_state=0))
    return Pipeline(
        [
            ("counts", FeatureUnion(counters)),
            ("tfidf", TfidfTransformer(sublinear_tf=True)),
            ("svm", svm),
        ]
    )


def train_fasttext(texts: Sequence[str], labels: Sequence[str]) -> Any:
    import fasttext

    script = """import fasttext, sys
options = dict(dim=32, minn=2, maxn=5, epoch=10, lr=0.5, thread=1, verbose=0)
fasttext.train_supervised(sys.argv[1], **options).save_model(sys.argv[2])"""
    with tempfile.TemporaryDirectory() as folder:
        lines, model = Path(folder, "train.txt"), Path(folder, "model.bin")
        lines.write_text(
            "".join(map("__label__{} {}\n".format, labels, texts, strict=True)), "utf-8"
        )
        # Its wheel trains from memory that it never set; this makes that memory zero.
        zeroed = os.environ | {"MALLOC_PERTURB_": "255"}
        subprocess.run([sys.executable, "-c", script, lines, model], env=zeroed, check=True)
        return fasttext.load_model(str(model))


def pandas_rule_table(frame: pd.DataFrame, min_words: int) -> dict[str, int]:
    """Right answers of the eleven rules as deployed, by groupby and shift on ``Run.to_frame``."""
    frame = frame.assign(label=frame.label.cat.codes, gold=frame.gold.cat.codes)
    whole = frame.groupby("text").last()
    frame = frame[frame.evidence]  # the rules pass over the other words
    texts = frame.groupby("text")
    before, after = (texts[["confidence", "label"]].shift(step) for step in (1, -1))
    holds = {
        "p1": frame.confidence > before.confidence,
        "p2": frame.confidence < before.confidence,
        "p3": frame.confidence < after.confidence,
        "p4": frame.confidence > after.confidence,
        "l1": frame.label == before.label,
        "l2": frame.label == after.label,
    }
    count, right = texts.cumcount() + 1, {}
    for rule in PAPER_RULES:
        fires = (count >= min_words) & (frame.scope >= 0)
        for part in rule.split("&"):
            fires &= holds[part]
        answers = frame[fires].groupby("text").first().combine_first(whole)
        right[rule] = int(((answers.label == answers.gold) & (answers.scope >= 0)).sum())
    return right

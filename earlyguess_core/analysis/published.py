"""The two papers' published figures, in percent. None of these is ours.

Kanjirangat, Samardžić, Rinaldi and Dolamic 2022, "Early Guessing for Dialect Identification";
Çöltekin, Rama and Blaschke 2018, "Tübingen-Oslo Team at the VarDial 2018 Evaluation Campaign".
"""

from typing import NamedTuple


class Published(NamedTuple):
    """The 2022 paper on one corpus, with its best model."""

    model: str
    whole: float
    best_rule: str
    min_words: int
    mean_length: float  # of the best rule's right answers
    peak: int | None
    upper_bound: float
    ece: tuple[float, float]  # before and after scaling
    temperature: float
    sizes: tuple[int, int, int]  # train, dev, test
    fragments: int
    table_2: dict[str, tuple[float, float]]  # whole and shortened, by our name for the model
    fired: tuple[int, ...]  # tables 3 to 6, in the order of ``rules.PAPER_RULES``
    accuracy: tuple[float, ...]
    difference: str  # between its set-up and ours


EARLY_GUESSING = {
    "gdi": Published(
        *("BERT-base-cased", 62, "p4", 4, 4.9, 4, 80, (23.96, 6.3), 2.28),
        (14647, 4659, 4752),
        42797,
        {"bert-base-cased": (62, 55.2), "mbert": (59, 50.8), "german-bert": (60, 54.4)},
        (4454, 4130, 4048, 4605, 4549, 4628, 4143, 3475, 4354, 4351, 3024),
        (51.5, 47.49, 44.9, 55.2, 52.5, 51.4, 50.35, 43.37, 53.57, 53.45, 37.0),
        "The test set is the paper's.",
    ),
    "ili": Published(
        *("IndicTransformers", 90, "p4&l1", 7, 9.2, 7, 94, (20.09, 13.91), 1.79),
        (68453, 8286, 9032),
        170710,
        {
            "bert-base-cased": (81, 56.5),
            "mbert": (88, 69.9),
            "indic-bert": (84, 54.4),
            "indic-transformers": (90, 73.7),
        },
        (8096, 7842, 7799, 8285, 7975, 7964, 7975, 7240, 8250, 7946, 7964),
        (71.24, 67.17, 66.17, 73.7, 71.8, 72.44, 71.8, 66.44, 74.1, 67.3, 72.4),
        "We train on ILI's dev file only (10,329 texts, against the paper's 68,453). Our test "
        "set has 9,692 texts, and the paper's 9,032.",
    ),
    "adi": Published(
        *("BERT-base-cased", 43, "p4&l1", 8, 9.02, None, 74.46, (15.15, 7.45), 2.32),
        (21001, 1566, 1492),
        59498,
        {"bert-base-cased": (43, 33.7), "arabert": (38, 29.8)},
        (1266, 1261, 1252, 1279, 1288, 1265, 1267, 1247, 1276, 1254, 1255),
        (31.43, 31.09, 29.8, 32.17, 31.56, 32.37, 32.17, 31.76, 33.04, 31.97, 30.49),
        "The test set is the paper's; its training set had 21,001 texts, and ours has 14,591.",
    ),
    "aoc": Published(
        *("AraBERT", 82, "p1&p4", 2, 3.58, 2, 90.16, (11.03, 1.09), 1.55),
        (86541, 10820, 10812),
        205530,
        {"bert-base-cased": (81, 64.3), "mbert": (82, 65.8), "arabert": (82, 66.7)},
        (10048, 9486, 9899, 9927, 10226, 10125, 9968, 9230, 9874, 9775, 9230),
        (66.51, 60.83, 63.52, 66.45, 66.28, 66.57, 66.6, 62.79, 66.33, 66.67, 51.47),
        "The test set is the paper's.",
    ),
}

# The 2018 paper. Table 4: precision, recall and F1 on the test set.
SVM_AGAINST_RNN = {
    "gdi": {"svm": (64.28, 64.37, 63.99), "rnn": (62.13, 61.76, 61.62)},
    "ili": {"svm": (91.28, 90.86, 90.72), "rnn": (77.96, 75.21, 75.29)},
    "adi": {"svm": (51.44, 51.69, 51.26), "rnn": (46.17, 44.84, 44.57)},
}
# Table 5: F1 by k-fold, on dev, and on test.
SPLIT_GAP = {
    "gdi": (82.06, 67.63, 63.99),
    "ili": (97.99, 96.26, 90.72),
    "adi": (67.23, 52.14, 51.26),
}
# Table 6: the best F1, with its largest character and word n-grams.
BEST_FEATURES = {
    "gdi": {"characters": (81.42, 8, 0), "words": (78.86, 0, 1), "both": (82.06, 6, 3)},
    "ili": {"characters": (98.05, 7, 0), "words": (97.25, 0, 7), "both": (97.99, 6, 3)},
    "adi": {"characters": (67.28, 7, 0), "words": (64.12, 0, 2), "both": (67.23, 9, 3)},
}
# Table 7: texts called XY, precision, recall and F1.
SURPRISE = {
    "only four dialects": (0, 44.02, 51.48, 47.39),
    "rejected by all": (985, 52.57, 51.80, 51.96),
    "accepted by several": (413, 46.80, 49.36, 47.74),
    "rejected or multi-accepted": (1398, 52.91, 49.62, 50.51),
    "standard deviation": (1108, 51.55, 49.69, 50.32),
    "difference": (1108, 52.08, 50.38, 50.90),
}


def paper_min_words(corpus: object) -> int:
    """The minimum length that the 2022 paper chose, or a middling one where it has none."""
    return EARLY_GUESSING[str(corpus)].min_words if str(corpus) in EARLY_GUESSING else 3

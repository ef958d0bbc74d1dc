"""The scikit-learn classifier, given labels and settings as that library's users pass them."""

import numpy as np
import pandas as pd
import pytest

import earlyguess_core as eg
from helpers import made_up

TEXTS, LABELS = made_up(300)


@pytest.fixture(scope="module")
def clean():
    return eg.EarlyGuessClassifier().fit(TEXTS, LABELS)


@pytest.mark.parametrize(
    "y",
    [
        [label + ("", "", " ", "\u200f")[n % 4] for n, label in enumerate(LABELS)],
        np.array(LABELS)[:, None],
        pd.DataFrame({"label": LABELS}),
        [[label] for label in LABELS],
    ],
    ids=["look-alikes", "column vector", "one-column frame", "nested lists"],
)
def test_labels_in_any_shape_give_the_same_classifier(clean, y):
    fitted = eg.EarlyGuessClassifier().fit(TEXTS, y)
    assert list(fitted.classes_) == ["north", "south", "west"]
    np.testing.assert_array_equal(fitted.predict_proba(TEXTS), clean.predict_proba(TEXTS))
    np.testing.assert_allclose(fitted.predict_proba(TEXTS).sum(axis=1), 1, atol=1e-5)


def test_numpy_numbers_are_settings_and_labels():
    two, y = np.int64(2), np.resize(np.array([10, 2, 0.1], np.float32), len(TEXTS))
    fitted = eg.EarlyGuessClassifier(settings={"epochs": two}, min_words=two, seed=two).fit(
        TEXTS, y
    )
    assert np.mean(fitted.predict(TEXTS) == y) > 0.8
    assert fitted.guesser_.card.settings["epochs"] == 2 and fitted.guesser_.to_bytes()

"""Searches, and work spread over processes and a real Dask cluster on loopback."""

import io
import os
import signal
import warnings

import joblib
import numpy as np
import pytest
from sklearn.metrics import f1_score

import earlyguess_core as eg
from benchmarks.peers import svm_pipeline
from earlyguess_core.training.tuning import SPACES, candidates
from helpers import earlyguess, made_up, write_csv

DATA = made_up(400, marked=0.2)
SPACE = {"c_ngmax": [2, 4], "min_df": [1, 3], "C": [0.05, 1.0]}
ALONE = eg.Workers(1)


@pytest.fixture(scope="module")
def expected():
    return eg.tune(*DATA, space=SPACE, folds=3, workers=ALONE)


def test_scores_are_those_of_the_plain_pipeline():
    dev = made_up(200, seed=1, marked=0.2)
    for trial in eg.tune(*DATA, space=SPACE, dev=dev, after=[3], workers=ALONE)["trials"]:
        pipeline = svm_pipeline(**trial["settings"]).fit(*DATA)
        assert trial["f1"] == pytest.approx(
            f1_score(dev[1], pipeline.predict(dev[0]), average="macro"), abs=1e-5
        )
        starts = [" ".join(text.split()[:3]) for text in dev[0]]
        assert trial["accuracy_after_3"] == pytest.approx(pipeline.score(starts, dev[1]), abs=1e-5)


def test_random_search_draws_different_settings_from_table_2():
    drawn = candidates(SPACES["svm"], 50, seed=0)
    assert len({tuple(each.values()) for each in drawn}) == 50
    assert {each["c_ngmax"] for each in drawn} == set(range(4, 11))


def test_any_scorer_can_be_searched():
    search = eg.tune(*DATA, scorer="ngram", space={"max_ngrams": [3, 5000]}, folds=2, workers=ALONE)
    assert search["best"]["settings"] == {"max_ngrams": 5000}


@pytest.mark.parametrize(("scorer", "space"), [("svm", {"C": [1.0]}), ("ngram", {"epochs": [5]})])
def test_a_search_is_honest_about_random_labels(scorer, space):
    texts, labels = DATA[0], np.random.default_rng(0).choice(["x", "y"], 400).tolist()
    options = {"scorer": scorer, "space": space, "workers": ALONE}
    copied = texts + [text.upper() + "!" for text in texts]
    assert eg.tune(copied, labels * 2, folds=3, **options)["best"]["f1"] < 0.58
    with pytest.raises(eg.EarlyGuessError, match="also a training text"):
        eg.tune(texts, labels, dev=(texts, labels), **options)


@pytest.mark.parametrize(
    ("scorer", "point"), [("ngram", {"epochs": 5}), ("ensemble", {"members": ["ngram", "svm"]})]
)
def test_the_scored_labels_change_no_answer(scorer, point):
    """With two labels, the accuracies on dev and on its opposite add up to one."""
    two = ("north", "south")
    texts, labels = made_up(200, seed=1, labels=two)
    options = {"scorer": scorer, "space": [point], "workers": ALONE}
    scores = [
        eg.tune(*made_up(300, labels=two), dev=(texts, gold), **options)["best"]["accuracy"]
        for gold in (labels, labels[::-1])
    ]
    assert scores[0] > 0.8 and sum(scores) == pytest.approx(1)


def test_numpy_numbers_are_settings(tmp_path):
    space = {"c_ngmax": np.arange(2, 4), "C": [np.float32(0.5)]}
    search = eg.tune(*DATA, space=space, folds=2, workers=ALONE, out=tmp_path / "s.json")
    assert [trial["settings"]["c_ngmax"] for trial in search["trials"]] == [2, 3]
    guesser = eg.train(*DATA, settings={"epochs": np.int64(3)}, default_loss=np.float32(0.5))
    assert eg.load(io.BytesIO(guesser.to_bytes())).card.settings["epochs"] == 3


def test_a_killed_search_resumes(expected, tmp_path):
    options, steps = {"space": SPACE, "folds": 3, "workers": ALONE, "out": tmp_path / "s.json"}, []

    def die(_, done):
        if done >= 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        eg.tune(*DATA, progress=die, **options)
    assert eg.tune(*DATA, progress=lambda _, done: steps.append(done), **options) == expected
    assert len(steps) == 12


def test_local_processes_agree(expected):
    assert eg.tune(*DATA, space=SPACE, folds=3, workers=eg.Workers(2)) == expected
    assert joblib.Parallel(2)([joblib.delayed(abs)(-1)]) == [1], "joblib's own pool must still work"


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    with warnings.catch_warnings(action="ignore"):
        options = {
            "n_workers": 2,
            "threads_per_worker": 1,
            "host": "127.0.0.1",
            "dashboard_address": None,
        }
        with distributed.LocalCluster(**options) as local:
            yield local


def test_dask_guesses_and_evaluates_with_no_shared_files(cluster, toy, tmp_path):
    texts, labels = made_up(25_000, seed=4)
    remote = eg.evaluate(
        toy, texts, labels, workers=eg.Workers(scheduler=cluster.scheduler_address)
    )
    np.testing.assert_array_equal(remote.trace.scores, eg.evaluate(toy, texts, labels).trace.scores)
    toy.save(tmp_path / "toy")
    write_csv(tmp_path / "in.txt", texts, labels)
    # Relative paths, which mean nothing in the workers' own folder.
    alone, spread = (
        earlyguess("guess", "in.txt", "--lines", "-m", "toy", "--json", *how, cwd=tmp_path).stdout
        for how in (["--workers", 1], ["--scheduler", cluster.scheduler_address])
    )
    assert alone == spread and alone.count(b"\n") == 25_001


def test_dask_search_survives_a_killed_worker(cluster, expected):
    victims = [next(iter(cluster.workers.values())).pid]

    def kill_one(_, done):
        if done > 0.2 and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    workers = eg.Workers(scheduler=cluster.scheduler_address)
    assert eg.tune(*DATA, space=SPACE, folds=3, workers=workers, progress=kill_one) == expected
    assert not victims

"""Saved guessers and runs: whole or not at all, and safe to take from a stranger."""

import contextlib
import io
import json
import shutil
import signal
import stat
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import earlyguess_core as eg
from earlyguess_core.storage import container
from earlyguess_core.storage.parts import Parts
from helpers import ENVIRONMENT, made_up

TEXTS, LABELS = made_up(30, seed=2)
FORMAT_1 = Path(__file__).parent / "format-1"


@pytest.fixture
def folder(toy, tmp_path):
    toy.save(tmp_path / "toy")
    return tmp_path / "toy"


def edit_card(folder, **changes):
    card = folder / "card.json"
    card.write_text(json.dumps(json.loads(card.read_text()) | changes))


def test_format_1_still_opens_whole():
    """These files were saved by the first release. Never regenerate them."""
    guesser, run = eg.load(FORMAT_1 / "guesser.zip"), eg.load_run(FORMAT_1 / "run.zip")
    assert list(run.gold) == LABELS
    np.testing.assert_allclose(
        guesser.trace(TEXTS).probabilities, run.trace.probabilities, atol=0.002
    )
    assert list(guesser.guess(TEXTS).words_read) == list(run.rule().decide(run.trace).words_read)


@pytest.mark.parametrize(("name", "run_name"), [("guesser", "run"), ("any", "any-run")])
def test_format_2_still_opens_whole(name, run_name):
    """Never regenerate these either."""
    folder = FORMAT_1.with_name("format-2")
    guesser, run = eg.load(folder / f"{name}.zip"), eg.load_run(folder / f"{run_name}.zip")
    typed = [f"<b>{text}</b> #tag 12:30 loooomek {text.split()[-1]}" for text in TEXTS]
    trace = guesser.trace(typed)
    np.testing.assert_allclose(trace.probabilities, run.trace.probabilities, atol=0.002)
    np.testing.assert_allclose(
        trace.columns["scope"].clip(-15, 15), run.trace.columns["scope"].clip(-15, 15), atol=0.13
    )
    assert list(guesser.guess(typed).words_read) == list(run.rule().decide(run.trace).words_read)


def test_a_run_keeps_its_figures_and_no_text(toy, tmp_path):
    run = eg.evaluate(toy, [*TEXTS, ""], [*LABELS, "west"])
    run.save(tmp_path / "run")
    assert eg.load_run(tmp_path / "run").to_frame().equals(run.to_frame())
    assert not any(
        TEXTS[0][:10].encode() in file.read_bytes() for file in (tmp_path / "run").iterdir()
    )
    with pytest.raises(eg.EarlyGuessError, match="not a guesser"):
        eg.load(tmp_path / "run")


def test_nothing_is_overwritten_unasked(toy, folder):
    (folder / "notes.txt").write_text("mine")
    other = eg.load("en")
    with pytest.raises(eg.EarlyGuessError, match="already exists"):
        other.save(folder)
    other.save(folder, overwrite=True)
    assert eg.load(folder).to_bytes() == other.to_bytes()
    assert sorted(file.suffix for file in folder.iterdir()) == [".json", ".safetensors", ".txt"]


def test_a_zip_of_the_folder_opens(toy, folder):
    archive = shutil.make_archive(str(folder), "zip", folder.parent, folder.name)
    assert eg.load(archive).guess(TEXTS).equals(toy.guess(TEXTS))


@pytest.mark.parametrize("name", ["toy", "toy.zip"])
@pytest.mark.parametrize("mishap", ["full disk", "kill at step 1", "kill at step 2"])
def test_a_mishap_leaves_the_earlier_guesser(toy, tmp_path, name, mishap):
    toy.save(tmp_path / name)
    script = """
import os, resource, signal, sys
import earlyguess_core as eg
guesser, steps = eg.load("en"), []
def die(_):
    steps.append(1)
    if len(steps) == int(sys.argv[2][-1]) or sys.argv[1].endswith("zip"):
        os.kill(os.getpid(), signal.SIGKILL)
if sys.argv[2] == "full disk":
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
else:
    os.fsync = die
guesser.save(sys.argv[1], overwrite=True)
"""
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / name, mishap],
        env=ENVIRONMENT,
        capture_output=True,
    )
    assert (
        b"File too large" in done.stderr
        if mishap == "full disk"
        else done.returncode == -signal.SIGKILL
    )
    assert eg.load(tmp_path / name).to_bytes() == toy.to_bytes()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: edit_card(folder, format_version=99), "newer than this release"),
        (lambda folder: edit_card(folder, labels=["a", "b"]), "damaged"),
        (lambda folder: edit_card(folder, sha256="../../secret"), "checksum is not valid"),
        (lambda folder: edit_card(folder, scorer_name="os"), "Unknown scorer"),
        (lambda folder: (folder / "card.json").write_text("[" * 100_000), "damaged"),
        (lambda folder: next(folder.glob("w*")).write_bytes(b"x"), "do not match"),
        (lambda folder: next(folder.glob("w*")).unlink(), "lacks"),
        (shutil.rmtree, "The shipped ones are"),
    ],
)
def test_damage_is_named(folder, damage, cause):
    damage(folder)
    with pytest.raises(eg.EarlyGuessError, match=cause):
        eg.load(folder)


def test_a_zip_bomb_is_refused_unread(folder):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(folder / "card.json", "card.json")
        archive.writestr(next(folder.glob("w*")).name, bytes(60_000_000))
    with pytest.raises(eg.EarlyGuessError, match="too large"):
        eg.load(buffer)


def leaves(settings):
    for key, value in settings.items():
        yield settings, key
        if isinstance(value, dict):
            yield from leaves(value)


@given(st.data())
def test_a_forged_guesser_is_refused_or_harmless(toy, data):
    """With a valid checksum, so that the checks behind it are reached."""
    parts = toy.pack()
    parts = Parts(json.loads(json.dumps(parts.settings)), dict(parts.arrays))
    if data.draw(st.booleans()):
        places = list(leaves(parts.settings))
        holder, key = places[data.draw(st.integers(0, len(places) - 1))]
        holder[key] = data.draw(
            st.sampled_from([None, -1, 1e300, "x", [], [[]], {}, {"a": []}, True])
        )
    else:
        name = data.draw(st.sampled_from(sorted(parts.arrays)))
        forge = [
            lambda a: a[1:],
            lambda a: a[:0],
            lambda a: a[::-1],
            np.float64,
            lambda a: a[None],
            lambda a: a * 0 - 1,
        ]
        parts.arrays[name] = data.draw(st.sampled_from(forge))(parts.arrays[name])
    try:
        guesser = eg.load(io.BytesIO(container.zipped("guesser", parts)))
    except eg.EarlyGuessError:
        return
    with np.errstate(all="ignore"):
        assert set(guesser.guess(TEXTS).label) <= {*guesser.labels, "und"}


@given(st.data())
def test_changed_bytes_never_give_another_guesser(toy, data):
    blob = bytearray(toy.to_bytes())
    place = data.draw(st.integers(0, 80) | st.integers(len(blob) - 1200, len(blob) - 1))
    blob[place] ^= data.draw(st.integers(1, 255))
    with contextlib.suppress(eg.EarlyGuessError):
        assert eg.load(io.BytesIO(blob)).guess(TEXTS).equals(toy.guess(TEXTS))


@pytest.mark.parametrize("sample", ["x", [1], {"words": 9}, {"words": 9, "seed": 0, "of_texts": 1}])
def test_a_run_with_a_damaged_note_of_its_sample_is_refused(toy, tmp_path, sample):
    eg.evaluate(toy, TEXTS, LABELS).noting(sample=sample).save(tmp_path / "run")
    with pytest.raises(eg.EarlyGuessError, match="is damaged"):
        eg.load_run(tmp_path / "run")


@pytest.mark.parametrize("suffix", ["", ".zip"])
def test_one_kind_never_replaces_another(toy, tmp_path, suffix):
    run = eg.evaluate(toy, TEXTS, LABELS)
    for name, first, second in (("guesser", toy, run), ("run", run, toy)):
        first.save(tmp_path / f"{name}{suffix}")
        with pytest.raises(eg.EarlyGuessError, match=f"holds a {name}, which is never replaced"):
            second.save(tmp_path / f"{name}{suffix}", overwrite=True)


def test_a_zip_of_other_files_is_not_replaced(toy, tmp_path):
    with zipfile.ZipFile(tmp_path / "texts.zip", "w") as archive:
        archive.writestr("texts.csv", "text")
    with pytest.raises(eg.EarlyGuessError, match="never replaced"):
        toy.save(tmp_path / "texts.zip", overwrite=True)


@pytest.mark.parametrize("suffix", ["", ".zip"])
def test_saving_keeps_the_mode_and_follows_a_link(toy, shipped, tmp_path, suffix):
    real, link = tmp_path / f"real{suffix}", tmp_path / f"link{suffix}"
    link.symlink_to(real)
    toy.save(link)
    for file in real.iterdir() if real.is_dir() else [real]:
        file.chmod(0o600)
    shipped("en").save(link, overwrite=True)
    assert link.is_symlink() and eg.load(real).labels == shipped("en").labels
    files = real.iterdir() if real.is_dir() else [real]
    assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}


@pytest.mark.parametrize("name", ["toy", "toy.zip"])
def test_a_program_that_is_told_to_stop_leaves_no_part(tmp_path, name):
    script = """
import os, signal, sys
import earlyguess_core as eg
os.fsync = lambda _: signal.raise_signal(signal.SIGTERM)
eg.load("en").save(sys.argv[1])
"""
    done = subprocess.run([sys.executable, "-c", script, tmp_path / name], env=ENVIRONMENT)
    assert done.returncode == -signal.SIGTERM and not any(tmp_path.iterdir())

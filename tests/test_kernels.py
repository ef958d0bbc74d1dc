"""Kernels run uncompiled at first, and their cache is never stale or in the way."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numba
import numpy as np
import pytest

from earlyguess_core.base import kernels, prefetching
from earlyguess_core.guesser import family_shortcut, vote_kernels, warming
from earlyguess_ui.job_worker import train_a_little
from helpers import ENVIRONMENT, ROOT, SECOND, in_letters, made_up

LOOPS = """
from ..base.kernels import kernel
from .callee import times

@kernel
def outer(value):
    return times(value) + 1
"""
CALLEE = """
from ..base.kernels import kernel
from .factor import FACTOR

@kernel
def times(value):
    return value * FACTOR
"""
BOUND = """
from typing import NamedTuple
from ..base.kernels import Bound, kernel

class {name}(NamedTuple):
    factor: int

@kernel
def times(boxed, value):
    return boxed[0].factor * value

answer = Bound(times, {name}(2)).call(3)
"""


def python(script, **environment):
    done = subprocess.run(
        [sys.executable, "-B", "-c", script],
        env=ENVIRONMENT | environment,
        cwd="/",
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture
def install(tmp_path):
    """A copy of the package with two kernels of its own; it gives what the outer one returns."""
    package = tmp_path / "earlyguess_core"
    shutil.copytree(ROOT / "earlyguess_core", package, ignore=shutil.ignore_patterns("__pycache__"))
    for name, source in {"loops": LOOPS, "callee": CALLEE, "factor": "FACTOR = 2"}.items():
        (package / "fitting" / f"{name}.py").write_text(source)
    script = "from earlyguess_core.fitting.loops import outer; print(outer(10))"
    return package, lambda **more: python(
        script, PYTHONPATH=str(tmp_path), NUMBA_CACHE_DIR="", **more
    )


def test_the_cache_follows_a_change_in_another_file(install):
    package, run = install
    assert run() == 21
    assert len(list(package.rglob("*outer*.nbi"))) == 1
    (package / "fitting" / "factor.py").write_text("FACTOR = 3")
    assert run() == 31
    assert len(list(package.rglob("*outer*.nbi"))) == 1


def test_a_bound_kernel_outlives_the_renaming_of_its_types(install):
    package, _ = install
    script = "from earlyguess_core.fitting.bound import answer; print(answer)"
    for name in ("Old", "New"):
        (package / "fitting" / "bound.py").write_text(BOUND.format(name=name))
        assert python(script, PYTHONPATH=str(package.parent), NUMBA_CACHE_DIR="") == 6


@pytest.mark.parametrize(("suffix", "kept"), [("nbi", 0), ("nbc", 0), ("nbc", 100)])
def test_a_cache_file_that_was_cut_is_made_again(install, suffix, kept):
    package, run = install
    run()
    for file in (files := list(package.rglob(f"*.{suffix}"))):
        file.write_bytes(file.read_bytes()[:kept])
    assert files and run() == 21


def test_it_works_where_neither_the_install_nor_home_can_be_written(install):
    """Files in the folders' places stop even root, whom permissions do not."""
    package, run = install
    for folder in (package, package / "fitting"):
        (folder / "__pycache__").touch()
    blocked = str(package / "__pycache__")
    assert run(HOME=blocked, XDG_CACHE_HOME=blocked) == 21


def test_the_first_answer_does_not_wait_for_the_compiler(tmp_path):
    text = "Mir hei geschter viu z lang gwartet"
    script = f"""
import json, sys, earlyguess_core as eg
guesser = eg.load("gdi")
print(json.dumps([guesser.guess_one({text!r}).label, guesser.guess([{text!r}]).label[0],
    "numba" in sys.modules]))"""
    assert python(script, NUMBA_CACHE_DIR=str(tmp_path)) == ["BE", "BE", False]


@pytest.mark.parametrize("name", ["toy", "toy_any"])
def test_uncompiled_kernels_give_the_compiled_answers(request, monkeypatch, name):
    guesser, plain = request.getfixturevalue(name), made_up(5, seed=4)[0]
    texts = [*plain, *in_letters(plain, SECOND), "", "<b>KABÉÉÉK</b> kabek 1️⃣ ναι " + "lom" * 30]
    compiled, alone = guesser.guess(texts, probabilities=True), guesser.guess_one(texts[-1])
    monkeypatch.setattr(kernels._thread, "is_uncompiled", True)
    monkeypatch.setattr(kernels.Kernel, "should_not_wait", lambda *_: True)
    with np.errstate(all="ignore"):
        uncompiled = guesser.guess(texts, probabilities=True)
        assert replace(guesser).guess_one(texts[-1]) == pytest.approx(alone, abs=1e-5)
    for column in ("label", "words_read"):
        assert list(uncompiled[column]) == list(compiled[column])
    np.testing.assert_allclose(uncompiled.confidence, compiled.confidence, atol=1e-5)


def test_a_servers_compiling_steps_need_the_kernels_that_any_does(shipped):
    def kinds():
        compiled = vote_kernels.follow_families, family_shortcut._ask_member
        return [len(each.compiled().signatures) for each in compiled]

    for step in (*warming.STEPS, train_a_little):
        step()
    before = kinds()
    replace(shipped("any")).follow().push("mir hei gseit")
    replace(shipped("any")).guess_one("mir hei gseit")
    assert kinds() == before and all(before)


@pytest.mark.parametrize("shape", [(0,), (3,), (3, 5)])
def test_a_row_that_is_not_there_can_be_prefetched(shape):
    def total(table):
        for row in (-(1 << 40), 0, 1 << 40):
            prefetching.prefetch(table, row)
        return table.sum()

    prefetching.teach_the_compiler()
    compiled, table = numba.njit(total), np.ones(shape)
    assert compiled(table) == total(table) == table.size
    assert "llvm.prefetch" in compiled.inspect_llvm(compiled.signatures[0])


def test_compiling_can_be_watched():
    @kernels.kernel
    def double(value):
        return 2 * value

    double._dispatcher = numba.njit(double.function)  # with no cache
    seen = []
    with kernels.watch_compiling(seen.append):
        assert double(2) == double(2) == 4
    assert seen == [True, False]

"""Compiling in other processes, so that a server answers its first visitors meanwhile."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from ..base import kernel_cache, kernels
from ..rules.stopper import Stopper
from ..scorer.families import Family, FamilyScorer
from .guesser import Guesser
from .loading import load

_Step = Callable[[], None]
_TEXT = "<b>mir</b> hei gseit"


@cache
def compile_in_background(*more: _Step) -> None:
    """Short texts are read uncompiled until that is done. A full cache needs no work.

    ``more`` are functions of a module that use other kernels.
    """
    root, folder = kernel_cache.root(), kernel_cache.folder(__name__)
    if root is None or folder is None or folder.exists():
        return
    thread = threading.Thread(target=_one_by_one, args=([*STEPS, *more], root), daemon=True)
    thread.start()
    kernels.wait_for(thread.is_alive)


def _one_by_one(steps: Sequence[_Step], root: Path) -> None:
    """Each in a process of its own: the compiler frees nothing, and one would reach 700 MB."""
    path = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    settings = {kernel_cache.ROOT_VARIABLE: str(root), "PYTHONPATH": os.pathsep.join(path)}
    for step in steps:
        script = (
            f"import {kernels.__name__} as kernels, {step.__module__} as module; "
            f"kernels.compile_now(); module.{step.__name__}()"
        )
        child = subprocess.Popen(
            [sys.executable, "-c", script], env=os.environ | settings, stdin=subprocess.DEVNULL
        )
        if hasattr(os, "setpriority"):
            os.setpriority(os.PRIO_PROCESS, child.pid, 19)
        if child.wait():
            return
    if folder := kernel_cache.tidied(__name__):
        folder.mkdir(parents=True, exist_ok=True)  # the sign that this was done


def _batches() -> None:
    load("gdi").answers([_TEXT, _TEXT], coverage=0.9)


def _streams() -> None:
    load("gdi").guess_one(_TEXT)


def _routed_streams() -> None:
    guesser = _small_any()
    guesser.answers([_TEXT, _TEXT], coverage=0.9)
    guesser.guess_one(_TEXT)


def _follower() -> None:
    _follow(load("gdi"))


def _routed_follower() -> None:
    _follow(_small_any())


def _follow(guesser: Guesser) -> None:
    guesser.follow().push(_TEXT)
    guesser.segments(_TEXT)


def _small_any() -> Guesser:
    """It needs the kernels that ``any`` does, but one member stands in for all."""
    guesser, member = load("any"), load("en")
    assert isinstance(guesser.scorer, FamilyScorer)
    families = tuple(
        Family(family.name, member.labels, member.labels, member.as_member)
        for family in guesser.scorer.families
    )
    scorer = replace(guesser.scorer, families=families)
    stopper = Stopper.unfitted(len(scorer.labels))
    return replace(guesser, labels=scorer.labels, scorer=scorer, stopper=stopper)


STEPS = _batches, _streams, _routed_streams, _follower, _routed_follower

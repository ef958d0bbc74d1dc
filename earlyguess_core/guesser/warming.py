"""Compiling in another process, so that a server answers its first visitors meanwhile."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

from ..base import kernel_cache, kernels
from .loading import load

_SAMPLES = {"gdi": "mir hei gseit", "any": "<b>mir</b> hei gseit"}


@cache
def compile_in_background() -> None:
    """Short texts are read uncompiled until the child is done. A full cache needs none."""
    root, folder = kernel_cache.root(), kernel_cache.folder(__name__)
    if root is None or folder is None or folder.exists():
        return
    path = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    settings = {kernel_cache.ROOT_VARIABLE: str(root), "PYTHONPATH": os.pathsep.join(path)}
    script = f"from {__name__} import compile_all; compile_all()"
    child = subprocess.Popen(
        [sys.executable, "-c", script], env=os.environ | settings, stdin=subprocess.DEVNULL
    )
    if hasattr(os, "setpriority"):
        os.setpriority(os.PRIO_PROCESS, child.pid, 19)
    kernels.wait_for(lambda: child.poll() is None)


def compile_all() -> None:
    """Every kernel on the way to an answer."""
    kernels.compile_now()
    for name, text in _SAMPLES.items():
        guesser = load(name)
        guesser.answers([text, text], coverage=0.9)
        guesser.guess_one(text)
        guesser.follow().push(text)
        guesser.segments(text)
    if folder := kernel_cache.tidied(__name__):
        folder.mkdir(parents=True, exist_ok=True)  # the sign that this was done

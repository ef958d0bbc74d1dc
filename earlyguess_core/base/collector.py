"""Keeps the garbage collector from searching the libraries and models again and again."""

import atexit
import gc


def spare_what_is_loaded() -> None:
    gc.freeze()
    atexit.register(gc.unfreeze)  # or Triton, which torch imports, reports its objects as leaked

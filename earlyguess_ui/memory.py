"""Keeps the app's resident memory near what it really holds."""

import ctypes
import gc
import os
import platform

_MMAP_THRESHOLD, _ARENA_MAX = -3, -8  # from glibc's malloc.h
_SET_THP_DISABLE = 41  # from Linux's prctl.h
_IS_GLIBC = platform.libc_ver()[0] == "glibc"


def return_freed_memory() -> None:
    """By default glibc keeps freed arrays, in a pool for each of Streamlit's many threads."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own pool does the same
    if _IS_GLIBC:
        libc = ctypes.CDLL(None)
        libc.mallopt(_MMAP_THRESHOLD, 256 * 1024)
        libc.mallopt(_ARENA_MAX, 1)
        # With huge pages, one entry of a mostly untouched array takes 2 MB.
        libc.prctl(_SET_THP_DISABLE, *map(ctypes.c_ulong, (1, 0, 0, 0)))


def collect() -> None:
    """Free what nothing holds, and hand the pages back. It stalls typing, so use it seldom."""
    gc.collect()
    trim()


def trim() -> None:
    if _IS_GLIBC:
        ctypes.CDLL(None).malloc_trim(0)

"""Keeps the app's resident memory near what it really holds."""

import ctypes
import platform

_MMAP_THRESHOLD, _ARENA_MAX = -3, -8  # from glibc's malloc.h


def return_freed_memory() -> None:
    """By default glibc keeps freed arrays, in a pool for each of Streamlit's many threads."""
    if platform.libc_ver()[0] == "glibc":
        tune = ctypes.CDLL(None).mallopt
        tune(_MMAP_THRESHOLD, 256 * 1024)
        tune(_ARENA_MAX, 1)

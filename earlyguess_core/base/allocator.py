"""Lets one batch use the memory of the last, which would otherwise go back to the system."""

from functools import cache

import numpy as np

_LARGEST_BLOCK = 31 << 20  # glibc learns nothing from one of 32 MiB or more


@cache
def reuse_freed_memory() -> None:
    """glibc holds on to twice the largest block that it has seen freed (``man 3 mallopt``).

    This one is never touched. A program that has tuned the allocator itself is not affected.
    """
    np.empty(_LARGEST_BLOCK, np.uint8)

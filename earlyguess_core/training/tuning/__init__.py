"""Searching a scorer's settings, by k-fold or on a dev set."""

from .search import Search, best_settings, tune
from .spaces import SPACES, candidates

__all__ = ["SPACES", "Search", "best_settings", "candidates", "tune"]

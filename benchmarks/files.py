"""``earlyguess guess`` on a CSV: peak memory as the file grows, and time beside pandas.

python -m benchmarks.files [ROWS...]
"""

import csv
import os
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from earlyguess_core.papers import corpora

from .common import fresh_texts, report

_BY_HAND = """
import sys, pandas, earlyguess_core
table = pandas.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
table.join(earlyguess_core.load("gdi").guess(table.text)).to_csv(sys.argv[2], index=False)
"""
_PEER_ROWS = 1_000_000  # pandas holds the whole file


def cost(*arguments: str | Path) -> tuple[float, float]:
    """A Python process's CPU seconds and peak megabytes. Linux only."""
    with subprocess.Popen([sys.executable, *arguments], stderr=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(f"{arguments} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def measure(count: int, texts: list[str], folder: Path) -> dict[str, float]:
    source, out = folder / "in.csv", folder / "out.csv"
    with source.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerow(["id", "text"])
        csv.writer(file).writerows(enumerate(islice(cycle(texts), count)))
    command = "-m", "earlyguess_core", "guess", source, "-m", "gdi", "-o", out, "--overwrite"
    seconds, megabytes = cost(*command)
    row = {"rows": count, "CPU s": seconds, "peak MB": megabytes}
    if count <= _PEER_ROWS:
        peer_seconds, peer_megabytes = cost("-c", _BY_HAND, source, out)
        row |= {"time / pandas": seconds / peer_seconds, "pandas MB": peer_megabytes}
    return row


def main() -> None:
    texts = fresh_texts(corpora.read("gdi", "test").texts, 100_000, seed=0)
    counts = list(map(int, sys.argv[1:])) or [100, 1_000_000, 10_000_000]
    with tempfile.TemporaryDirectory() as folder:
        measure(max(10_000, min(counts)), texts, Path(folder))  # so that nothing is left to compile
        report("earlyguess guess on a CSV", [measure(n, texts, Path(folder)) for n in counts])


if __name__ == "__main__":
    main()

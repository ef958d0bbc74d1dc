"""``earlyguess app``."""

import os
import sys
from argparse import Namespace

lazy from streamlit.web.cli import main

from ..storage.bundled import GUESSERS_VARIABLE, LOCAL_VARIABLE, bundled, is_local
lazy from ..guesser.loading import load


def app(options: Namespace) -> None:
    if options.guessers:
        for path in options.guessers:
            load(path)  # a mistake is better shown here than on the page
        os.environ[GUESSERS_VARIABLE] = os.pathsep.join(
            str(path.resolve()) for path in options.guessers
        )
    flags = [f"--server.address={options.address}"]
    if options.address in ("localhost", "127.0.0.1", "::1"):
        os.environ.setdefault(LOCAL_VARIABLE, "1")
    if is_local():
        flags.append("--server.maxUploadSize=200")
    if options.port is not None:
        flags.append(f"--server.port={options.port}")
    if options.no_browser:
        flags.append("--server.headless=true")
    sys.exit(main(["run", str(bundled("app.py")), *flags], prog_name="earlyguess app"))

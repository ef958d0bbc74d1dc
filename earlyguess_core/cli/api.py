"""``earlyguess serve``: its options, and its start."""

from .usage import Parser


def add_options(command: Parser) -> None:
    about = "a shipped guesser, a folder or a zip; may be repeated (default: the shipped ones)"
    command.add_argument("--model", "-m", action="append", default=[], help=about)
    command.add_argument("--port", type=int, default=8000, help="default: 8000; 0 is any free one")
    about = "where to listen (default: 127.0.0.1)"
    command.add_argument("--address", "--host", default="127.0.0.1", help=about)
    command.add_argument("--workers", type=int, default=1, metavar="N", help="processes (1)")

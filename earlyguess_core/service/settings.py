"""What a service is started with, and its limits. Each worker has them to itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field

BODY_BYTES, TEXTS = 5_000_000, 50_000
LONG_BYTES, LONG_REQUESTS = 50_000, 32  # long requests queue apart, so short ones pass them
MESSAGE_CHARACTERS, ID_CHARACTERS = 100_000, 200
FRAME_BYTES = 1_000_000  # a larger message is not read at all, so its socket must close
SOCKETS, CONNECTIONS = 1_000, 4_000
OPTION_SETS = 1_000  # in use at once; each may hold a guesser of its own


@dataclass(frozen=True)
class Settings:
    models: Mapping[str, str] = field(default_factory=dict)  # by name; none means the shipped ones
    address: str = "127.0.0.1"
    hosts: tuple[str, ...] = ()
    origins: tuple[str, ...] = ()
    max_streams: int = 50_000
    idle_seconds: float = 300

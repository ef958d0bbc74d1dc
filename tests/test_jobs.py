"""The limits that keep one visitor from taking the host."""

import psutil
import pytest

from earlyguess_core import EarlyGuessError
from earlyguess_ui import jobs, limits, uploads
from earlyguess_ui.catalogue import Own
from helpers import made_up

TRAINING = dict(zip(("texts", "labels"), made_up(300), strict=True))


def workers():
    return [
        child
        for child in psutil.Process().children()
        if "earlyguess_ui.job_worker" in child.cmdline()
    ]


def test_a_second_job_is_refused_and_leaving_ends_the_first():
    def leave(*_):
        assert len(workers()) == 1
        with pytest.raises(EarlyGuessError, match="Another visitor"):
            jobs.run_job("train", TRAINING, None, print)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        jobs.run_job("train", TRAINING, None, leave)
    assert not workers()


def test_a_job_past_its_time_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "HOSTED", limits.HOSTED._replace(job_seconds=0))
    with pytest.raises(EarlyGuessError, match="past the limit"):
        jobs.run_job("train", TRAINING, None, print)


def test_room_for_guessers_comes_back_when_visitors_leave(toy):
    held = [jobs.hold(Own(toy)) for _ in range(limits.HOSTED.guessers_held)]
    jobs.check_room(held[0])
    with pytest.raises(EarlyGuessError, match="room"):
        jobs.check_room(None)
    held.pop()
    jobs.check_room(None)


def test_an_uploaded_guesser_must_fit(toy, monkeypatch):
    monkeypatch.setattr(limits, "HOSTED", limits.HOSTED._replace(guesser_bytes=1000))
    with pytest.raises(EarlyGuessError, match="too large"):
        uploads.read_guesser(toy.to_bytes())


@pytest.mark.parametrize(
    ("value", "local"), [("1", True), ("True", True), ("0", False), ("false", False), ("", False)]
)
def test_only_a_yes_turns_the_local_limits_on(monkeypatch, value, local):
    monkeypatch.setenv("EARLYGUESS_LOCAL", value)
    assert limits.limits() == (limits.LOCAL if local else limits.HOSTED)

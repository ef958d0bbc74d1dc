import copy
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from earlyguess_core.base.once import computed_once


class Slow:
    def __init__(self, work):
        self.work = work

    @computed_once
    def value(self):
        return self.work()


def test_two_objects_do_not_wait_for_each_other():
    both = threading.Barrier(2, timeout=10)
    with ThreadPoolExecutor(2) as threads:
        places = threads.map(lambda each: each.value, [Slow(both.wait), Slow(both.wait)])
    assert sorted(places) == [0, 1]


def test_a_failure_is_not_kept_and_the_object_can_be_copied():
    slow = Slow([].pop)
    with pytest.raises(IndexError):
        _ = slow.value
    slow.work = int
    assert slow.value == copy.deepcopy(slow).value == 0

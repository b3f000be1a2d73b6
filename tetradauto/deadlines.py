"""Deadlines, which are times as `time.time()` gives them. Infinity is none."""

import time


def part_way(deadline: float, share: float) -> float:
    """The time at which this share of what is now left will be gone."""
    now = time.time()
    return now + share * (deadline - now)


def is_past(deadline: float) -> bool:
    return time.time() > deadline

"""How a rate is taken."""

import os
import time
from collections.abc import Callable, Iterable, Mapping
from statistics import median
from typing import NamedTuple, TypeVar

Key = TypeVar("Key")


class Contestant(NamedTuple):
    play: Callable[[], int]  # plays a while, and returns how many decisions that took
    features: int  # in an observation
    settings: str = ""


BRIEFLY = 2, 0.01  # rounds and seconds


def pin(cores: int) -> None:
    """Keep this process, and the threads that it starts from now on, to its last few cores."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-cores:])


def pin_torch() -> None:
    """One core, and one thread in each library that multiplies matrices."""
    pin(1)
    import torch
    from threadpoolctl import threadpool_limits

    torch.set_num_threads(1)
    threadpool_limits(1)


def rate(
    contestant: Contestant, seconds: float, clock: Callable[[], float] = time.process_time
) -> float:
    """Decisions a second. On one core, processor time is wall time less other people's work."""
    decisions, start = 0, clock()
    while (elapsed := clock() - start) < seconds:
        decisions += contestant.play()
    return decisions / elapsed


def in_turns(
    contestants: Mapping[Key, Contestant], rounds: int, seconds: float
) -> dict[Key, list[int]]:
    """Each one's rate in each round. They take turns, so that a noisy spell hits them all."""
    rates: dict[Key, list[int]] = {name: [] for name in contestants}
    for _ in range(rounds):
        for name, contestant in contestants.items():
            contestant.play()  # compiles, or fills the processor's caches again
            rates[name].append(round(rate(contestant, seconds)))
    return rates


def fastest(settings: Iterable[Contestant]) -> Contestant:
    candidates = dict(enumerate(settings))
    rates = in_turns(candidates, rounds=5, seconds=0.04)
    return candidates[max(rates, key=lambda candidate: median(rates[candidate]))]


def ratio(these: list[int], those: list[int]) -> float:
    """The median over rounds, each of which saw the machine in one mood."""
    return median(this / that for this, that in zip(these, those, strict=True))

"""How high an error rate can be, given a sample."""

from __future__ import annotations

from math import exp, lgamma, log, log1p


def upper_bound(wrong: int, checked: int, confidence: float = 0.95) -> float:
    """The exact (Clopper-Pearson) one-sided bound: the rate at which so few errors would be a 1 in 20 fluke."""
    if wrong >= checked:
        return 1.0
    low, high = wrong / checked, 1.0
    for _ in range(50):
        rate = (low + high) / 2
        low, high = (rate, high) if _at_most(wrong, checked, rate) > 1 - confidence else (low, rate)
    return high


def _at_most(wrong: int, checked: int, rate: float) -> float:
    def chance(count: int) -> float:
        ways = lgamma(checked + 1) - lgamma(count + 1) - lgamma(checked - count + 1)
        return exp(ways + count * log(rate) + (checked - count) * log1p(-rate))

    return sum(map(chance, range(wrong + 1)))

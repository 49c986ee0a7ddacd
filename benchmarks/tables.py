"""Line items with no model, on invoices whose tables are drawn at random.

    python -m benchmarks.tables --count 2000 --seed 900000

Columns come and go, headings and cells are aligned every way, descriptions wrap above and below their figures, and
sections and page breaks fall between the rows. Each invoice has a seed of its own, counted up from `--seed`.
"""

from __future__ import annotations

from itertools import chain

from benchmarks import harness
from tests.readers.drawn_tables import Drawing, read

_AT_A_TIME = 50


def main() -> None:
    asked = harness.parser(__doc__, count=2000, seed=900_000).parse_args()
    seeds = range(asked.seed, asked.seed + asked.count)
    batches = (seeds[start : start + _AT_A_TIME] for start in range(0, len(seeds), _AT_A_TIME))
    results = list(chain.from_iterable(read([Drawing(seed) for seed in batch]) for batch in batches))
    wrong = [seed for seed, (right, verified) in zip(seeds, results, strict=True) if verified and not right]
    right, verified = (sum(column) for column in zip(*results, strict=True))
    print(
        f"{len(seeds)} lists: {right} right, {verified} verified, {len(wrong)} wrong among those. Seeds: {wrong[:20]}"
    )


if __name__ == "__main__":
    main()

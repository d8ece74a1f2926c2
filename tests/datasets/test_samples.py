import csv
from collections import Counter

import pytest

from cuedrop.datasets import SAMPLES

# Rows, attributes and positives, as the sources' own documentation counts them.
PUBLISHED = {
    "wdbc": (569, 30, 212),
    "german-credit": (1000, 20, 300),
    "mammographic-mass": (830, 4, 403),
    "car-evaluation": (1728, 6, 384 + 69 + 65),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_matches_its_source_and_its_description(name):
    sample = SAMPLES[name]
    with sample.path.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    *attributes, last = rows[0]
    classes = Counter(row[last] for row in rows)

    assert last == sample.target
    assert (len(rows), len(attributes), sum(classes[c] for c in sample.positive)) == PUBLISHED[name]
    for column, levels in sample.kinds.items():
        assert {row[column] for row in rows} == set(levels)

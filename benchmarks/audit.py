"""How often the audit is right about simulated annotators, on a folder of labelled tables.

Each annotator gives 100 answers on the pool of a suite split: about random rows, or about the
rows and masks that a default Learner chooses.

    python benchmarks/audit.py DATA_DIR
"""

import argparse
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from printing import print_table
from suite import ANNOTATORS, HALVES

from cuedrop import Learner, audit_decisions
from cuedrop.cues import Cases, fit_cue, median_cue, rank_cues, votes_of
from cuedrop.simulation import Problem, load_problem
from cuedrop.simulation.annotators import get_annotator
from cuedrop.simulation.running.plan import Plan
from cuedrop.simulation.running.repeat import set_up

ANSWERS = 100
ASKING = {"random rows": {"sampler": "random", "hiding": "none"}, "default learner": {}}
VERDICTS = ["one-cue", "several-cues", "unclear"]


def trial(problem: Problem, name: str, asking: str, number: int) -> tuple[bool, str] | None:
    """Whether the top cue was named, and the verdict. None for an expert who is nearly one cue."""
    repeat = set_up(problem, get_annotator(name), Plan(queries=1, every=1, seed=0), number)
    columns = [column for column in repeat.pool.columns if column.is_attribute]
    cases = Cases.of(columns)
    learner = Learner(repeat.pool, [0, 1], seed=number, **ASKING[asking])
    if name == "expert":
        rows = [{column.name: column.value(row) for column in columns} for row in range(len(cases))]
        said = np.array([repeat.answer(shown, row) for row, shown in enumerate(rows)])
        cues = (fit_cue(cases, said, column, balanced=False) for column in range(cases.width))
        if any(cue.score >= 0.9 for cue in cues if cue):
            return None
    for _ in range(ANSWERS):
        query = learner.ask()
        learner.tell(query, repeat.answer(query.shown, query.row))
    records = learner.records()
    [finding] = audit_decisions(
        repeat.pool.take([record.row for record in records]),
        label=[record.label for record in records],
        hidden=[record.hidden for record in records],
    )
    if finding.top_cue is None:
        return False, finding.verdict
    fit = median_cue if name == "take-the-best" else fit_cue
    true_votes = votes_of(rank_cues(cases, repeat.pool_labels, fit)[0], cases)
    named = [column.name for column in columns].index(finding.top_cue)
    twin = fit_cue(cases, true_votes, named, balanced=False)
    return twin is not None and twin.score >= 0.9, finding.verdict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--half", choices=HALVES, default="all")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    paths = sorted(options.data.glob("*.csv"))[HALVES[options.half]]
    problems = [load_problem(path).sampled(3000, 0) for path in paths]

    def row(name: str, asking: str) -> list[object]:
        jobs = (
            delayed(trial)(p, name, asking, n) for p in problems for n in range(options.repeats)
        )
        named, verdicts = zip(*filter(None, Parallel(-1)(jobs)), strict=True)
        shares = [f"{verdicts.count(verdict) / len(verdicts):.0%}" for verdict in VERDICTS]
        has_top_cue = name not in ("tally", "expert")
        return [name, len(verdicts), f"{np.mean(named):.0%}" if has_top_cue else "", *shares]

    for asking in ASKING:
        header = ["simulated annotator", "runs", "top cue named", *VERDICTS]
        print_table(asking.capitalize(), header, (row(name, asking) for name in ANNOTATORS))


if __name__ == "__main__":
    main()

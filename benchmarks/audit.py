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

from cuedrop import Learner
from cuedrop.audit.examination import examine
from cuedrop.cues import Cases, fit_cue, votes_of
from cuedrop.cues.cue import median_cue, rank_cues
from cuedrop.simulation import Problem, Team, load_problem
from cuedrop.simulation.running.plan import Plan
from cuedrop.simulation.running.repeat import set_up

ANSWERS = 100
WITH_A_TOP_CUE = ["take-the-best", "tuned", "sloppy", "tree"]
ANNOTATORS = [*WITH_A_TOP_CUE, "tally", "expert", "guesser"]
ASKING = {"random rows": {"sampler": "random", "hiding": "none"}, "default learner": {}}
VERDICTS = ["one-cue", "several-cues", "unclear"]


def trial(problem: Problem, name: str, asking: str, number: int) -> tuple[bool, str] | None:
    """Whether the top cue was named, and the verdict. None for an expert who is nearly one cue."""
    repeat = set_up(problem, Team(name), Plan(queries=1, every=1, seed=0), number)
    columns = [column for column in repeat.pool.columns if column.is_attribute]
    cases = Cases.of(columns)
    if name == "expert":
        rows = [{column.name: column.value(row) for column in columns} for row in range(len(cases))]
        said = np.array([repeat.answer(shown, row) for row, shown in enumerate(rows)])
        cues = (fit_cue(cases, said, column, balanced=False) for column in range(cases.width))
        if any(cue.score >= 0.9 for cue in cues if cue):
            return None
    learner = Learner(repeat.pool, [0, 1], seed=number, **ASKING[asking])
    for _ in range(ANSWERS):
        query = learner.ask()
        learner.tell(query, repeat.answer(query.shown, query.row))
    records = learner.records()
    shown = np.array([[column.name not in r.hidden for column in columns] for r in records])
    rows, said = np.array([[r.row, r.label] for r in records]).T
    finding = examine(None, columns, rows, shown, said, None, "01", number)
    if finding.top_cue is None:
        return False, finding.verdict
    fit = median_cue if name == "take-the-best" else fit_cue
    true_votes = votes_of(rank_cues(cases, repeat.pool_labels, fit)[0], cases)
    twin = fit_cue(cases, true_votes, learner.attributes.index(finding.top_cue), balanced=False)
    return twin is not None and twin.score >= 0.9, finding.verdict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--workers", type=int, default=-1)
    options = parser.parse_args()
    problems = [load_problem(path).sampled(3000, 0) for path in sorted(options.data.glob("*.csv"))]

    def row(name: str, asking: str) -> list[object]:
        jobs = (
            delayed(trial)(p, name, asking, n) for p in problems for n in range(options.repeats)
        )
        named, verdicts = zip(*filter(None, Parallel(options.workers)(jobs)), strict=True)
        shares = [f"{verdicts.count(verdict) / len(verdicts):.0%}" for verdict in VERDICTS]
        return [name, len(verdicts), f"{np.mean(named):.0%}" * (name in WITH_A_TOP_CUE), *shares]

    for asking in ASKING:
        header = ["simulated annotator", "runs", "top cue named", *VERDICTS]
        print_table(asking.capitalize(), header, (row(name, asking) for name in ANNOTATORS))


if __name__ == "__main__":
    main()

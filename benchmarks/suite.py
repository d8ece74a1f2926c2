"""What the default gains on a folder of labelled tables, with simulated annotators.

Each table is a CSV file whose last column is a two-class target, sampled down to 3,000 rows. Every
second table, from the first, is for development, and the others only confirm. Finished runs are
saved, so the same command resumes.

    python benchmarks/suite.py DATA_DIR
    python benchmarks/suite.py DATA_DIR --parts interviews
    python benchmarks/suite.py DATA_DIR --release OLD/src --halves development
"""

import argparse
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from printing import along, print_table
from rivals import fingerprint, kept_runs
from runs import HALVES, METRICS, POINTS, Job, Result, load, run
from scipy.stats import sem

from cuedrop.simulation.disguises import DISGUISES, continuous_cues
from cuedrop.simulation.interviews import INTERVIEWS

ANNOTATORS = [
    *("take-the-best", "sloppy", "tree", "tally", "narrow", "novice", "biased"),
    *("limited", "insistent", "wary", "anchored", "lens", "veto", "expert"),
]
INTERVIEWED = [
    *("take-the-best", "sloppy", "limited", "insistent", "wary"),
    *("anchored", "lens", "veto", "expert"),
]
PARTS = ("interviews", "gains")
WITH_OUTCOMES = [*product(("take-the-best", "sloppy", "lens"), (30, 100))]


class Suite:
    def __init__(self, checkpoint: Path, repeats: int, workers: int) -> None:
        self._checkpoint, self._repeats, self._workers = checkpoint, repeats, workers
        self._yardstick = fingerprint("simulation/annotators")
        self._ours = fingerprint("learning", "simulation")

    def scores(self, paths: list[Path], learner: str, *setting: object) -> np.ndarray:
        """(repeats, tables, 2, POINTS, METRICS)."""
        return self.results(paths, learner, *setting).scores

    def results(self, paths: list[Path], learner: str, *setting: object) -> Result:
        """Each field is stacked, by repeat and table."""
        jobs = [Job(path, n, learner, *setting) for n in range(self._repeats) for path in paths]
        code = self._yardstick, self._ours * (learner == "default")
        keys = {job: repr((code, job.path.name, *job[1:])) for job in jobs}
        with kept_runs(self._checkpoint) as kept:
            due = [job for job in jobs if keys[job] not in kept]
            found = Parallel(self._workers)(map(delayed(run), due))
            kept.update(zip(map(keys.get, due), found, strict=True))
            fields = map(np.array, zip(*(kept[key] for key in keys.values()), strict=True))
        return Result(*(one.reshape(self._repeats, len(paths), *one.shape[1:]) for one in fields))


def gains(suite: Suite, paths: list[Path], rivals: Iterable[str]) -> Iterator[list[str]]:
    settings = [
        *((name, 0, False) for name in ANNOTATORS),
        *((name, 0, True) for name in ANNOTATORS),
        *((name, count, False) for name, count in WITH_OUTCOMES),
    ]
    for name, outcomes, rated in settings:
        ours, plain, *others = (
            suite.scores(paths, learner, name, outcomes)[:, :, int(rated)]
            for learner in ("default", "plain", *rivals)
        )
        line = [name, f"{outcomes} outcomes" if outcomes else "rough rate" if rated else "nothing"]
        for metric in range(len(METRICS)):
            line += [along(plain.mean(axis=(0, 1))[:, metric], "")]
            line += [along((ours - one).mean(axis=(0, 1))[:, metric]) for one in (plain, *others)]
        yield [*line, f"{sem((ours - plain).mean(axis=1)).max():.1f}"]


def disguises(suite: Suite, paths: list[Path]) -> Iterator[list[object]]:
    rich = [path for path in paths if len(continuous_cues(load(path).table, load(path).labels)) > 2]
    for name in DISGUISES:
        tables = rich if name in ("folded", "gaps") else paths
        bare, plain, ours = (
            suite.scores(tables, learner, "sloppy", 0, disguise)[:, :, 0, -1, 1]
            for learner, disguise in [("default", None), ("plain", name), ("default", name)]
        )
        cost = f"{(bare - ours).mean():.1f} ± {sem((bare - ours).mean(axis=1)):.1f}"
        yield [name, len(tables), *(f"{one.mean():.1f}" for one in (bare, plain, ours)), cost]


def interviews(suite: Suite, paths: list[Path]) -> tuple[list[list[str]], list[list[str]]]:
    """The lines of two tables: the AUCs, and how the frank runs went."""
    aucs, remarks = [], []
    for name in INTERVIEWED:
        plain = suite.results(paths, "plain", name)
        none, frank, vague, backward = (
            suite.results(paths, "default", name, 0, None, kind) for kind in (None, *INTERVIEWS)
        )
        curves = [one.scores[:, :, 0, :, 1] for one in (plain, none, frank, vague, backward)]
        means = [curve.mean(axis=(0, 1)) for curve in curves]
        alone = [one.interview_alone.mean(keepdims=True)[0] for one in (frank, vague)]
        aucs.append([*means[:2], alone[0], means[2], alone[1], means[3], means[4][-1:]])
        is_known, later = frank.known[..., 1] > 0, curves[2][..., 2] - curves[2][..., 1]
        gains = [
            f"{later[rows].mean():+.1f}" if rows.any() else "" for rows in (is_known, ~is_known)
        ]
        shares = none.revealed.mean(), frank.revealed.mean(), *frank.known.mean(axis=(0, 1))[1:]
        remarks.append([name, *(f"{share:.1f}%" for share in shares), *gains])
    aucs.append([np.mean(column, axis=0) for column in zip(*aucs, strict=True)])
    lines = zip([*INTERVIEWED, "mean"], aucs, strict=True)
    return [[name, *(along(one, "") for one in line)] for name, line in lines], remarks


def print_gains(suite: Suite, half: str, paths: list[Path], rivals: list[str]) -> None:
    commonest = np.mean([np.bincount(y := load(path).labels).max() / len(y) for path in paths])
    parts = ["plain", "gain", *["over the release"] * len(rivals)]
    header = [f"{metric}: {part}" for metric in ("accuracy", "AUC") for part in parts]
    print_table(
        f"{half}: {len(paths)} tables, after {' / '.join(map(str, POINTS))} answers. "
        f"The commonest class has an accuracy of {100 * commonest:.1f}",
        ["simulated annotator", "given", *header, "largest standard error"],
        gains(suite, paths, rivals),
    )
    print_table(
        f"{half}: AUC after {POINTS[-1]} answers of sloppy",
        ["disguise", "tables", "undisguised", "plain sampling", "the default", "cost"],
        disguises(suite, paths),
    )


def print_interviews(suite: Suite, half: str, paths: list[Path]) -> None:
    aucs, remarks = interviews(suite, paths)
    header = ["plain sampling", "no interview", "frank alone", "frank, and answers"]
    header += ["vague alone", "vague, and answers", f"backward, and {POINTS[-1]} answers"]
    print_table(f"{half}: AUC with an interview", ["simulated annotator", *header], aucs)
    header = ["saw more", "with a frank interview", *(f"known at {n}" for n in POINTS[1:])]
    header += [f"gain after {POINTS[1]}, if known", "if not"]
    print_table(f"{half}: masks and stopping", ["simulated annotator", *header], remarks)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--release", metavar="SRC", help="an earlier cuedrop's src/, to compare")
    parser.add_argument("--halves", nargs="+", choices=HALVES, default=list(HALVES))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--workers", type=int, default=-1)
    parser.add_argument("--checkpoint", type=Path, default=Path("out/suite"), metavar="FILE")
    options = parser.parse_args()
    if len(tables := sorted(options.data.glob("*.csv"))) < 2 or options.repeats < 2:
        parser.error("Give a folder of two or more CSV files, and two or more repeats.")
    suite = Suite(options.checkpoint, options.repeats, options.workers)
    rivals = [options.release] if options.release else []
    for half in options.halves:
        if "interviews" in options.parts:
            print_interviews(suite, half.capitalize(), tables[HALVES[half]])
        if "gains" in options.parts:
            print_gains(suite, half.capitalize(), tables[HALVES[half]], rivals)


if __name__ == "__main__":
    main()

"""Before anyone's time is spent: how many answers and outcomes would a trial need?"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import cycle, islice
from math import inf
from typing import Any

import numpy as np
from joblib import Parallel, delayed, parallel_config
from scipy.special import ndtr

from cuedrop.errors import CuedropError, require_count
from cuedrop.evaluation import Estimate, estimate_mean
from cuedrop.simulation import Problem, load_problem
from cuedrop.simulation.annotators import Annotator, get_annotator
from cuedrop.simulation.interviews import get_interview
from cuedrop.trials.comparison import Comparison, Luck, compare_arms
from cuedrop.trials.plan import FEWEST_PEOPLE, Plan
from cuedrop.trials.rehearsal import rehearse, stopped_at
from cuedrop.trials.wording import Scale

WANTED_POWER = 0.8
OUTCOMES = (50, 100, 200, 400, 800, 1600)
_MOST_ROWS = 5000
_MOST_HELD_OUT = 400
_FEWEST_ANSWERS = 20


@dataclass(frozen=True)
class Size:
    """What to expect of a trial with this many answers."""

    answers: int
    difference: Estimate
    """The second arm's score minus the first's, on average over the simulated trials."""
    power: dict[int, float]
    """By the number of held-out outcomes, the chance that the trial finds the effect."""


@dataclass(frozen=True)
class Forecast:
    score: str
    effect: float | None
    """The difference to be found, on the score's scale of 0 to 1. None: the simulated one."""
    sizes: tuple[Size, ...]
    arms: tuple[str, ...]

    @property
    def needed(self) -> tuple[int, int] | None:
        """The fewest answers, and then outcomes, that find the effect four times in five."""
        enough = (
            (size.answers, outcomes)
            for size in self.sizes
            for outcomes, power in size.power.items()
            if power >= WANTED_POWER
        )
        return min(enough, default=None)

    def __str__(self) -> str:
        scale, largest = Scale(self.score), self.sizes[-1]
        effect = "the simulated difference"
        if self.effect is not None:
            effect = f"a difference of {scale.plain(self.effect)} {scale.unit}"
        if len(self.arms) > 2:  # Only the first two are compared.
            effect += f" between “{self.arms[1]}” and “{self.arms[0]}”"
        if self.needed is None:
            return (
                f"Even {largest.answers:,} answers and {OUTCOMES[-1]:,} held-out outcomes would "
                f"find {effect} in only {largest.power[OUTCOMES[-1]]:.0%} of trials."
            )
        answers, outcomes = self.needed
        return (
            f"To find {effect} in {WANTED_POWER:.0%} of trials, plan for {answers:,} answers and "
            f"{outcomes:,} held-out outcomes."
        )

    def to_dict(self) -> dict[str, Any]:
        needed = self.needed and dict(zip(("answers", "outcomes"), self.needed, strict=True))
        return {"summary": str(self), "needed": needed, **asdict(self)}


def plan_trial(
    data: Any,
    *,
    target: str | None = None,
    positive: object = None,
    arms: Sequence[str] = ("none", "adaptive"),
    effect: float | None = None,
    answers: int = 800,
    annotators: str | Annotator | Sequence[str | Annotator] = "sloppy",
    people: int | None = None,
    interview: str | None = None,
    score: str = "roc_auc",
    design: str = "blocks",
    repeats: int = 30,
    seed: int = 0,
    workers: int | None = None,
) -> Forecast:
    """Simulate a trial on labelled rows, and give its power by its answers and outcomes.

    Args:
        data: a file, a `sample:NAME`, a frame or a `Problem`, with the true labels in `target`.
        effect: the difference worth finding, such as 0.05 for five points of AUC. By default it
            is the difference that the simulation itself gives.
        answers: the largest trial to try. A half, a quarter and an eighth of it are tried too.
        annotators: the simulated people, who are repeated to make up `people`.
        people: by default three, or three for each arm if `design` is "people".
        interview: "frank", "vague" or "backward": how the people state their cues, for an arm
            such as "adaptive+interview".
    """
    plan = Plan.of(arms, answers, score=score, design=design, seed=seed)
    _check_interview(plan, interview)
    require_count("repeats", repeats, least=5)
    require_count("workers", 1 if workers is None else workers, least=1)
    if effect is not None and not 0 < effect < (1 if Scale(score).factor > 1 else inf):
        raise CuedropError(
            f"The effect is a difference in the score, such as 0.05 for five points, not {effect}."
        )
    if not isinstance(data, Problem):
        data = load_problem(data, target=target, positive=positive)
    problem = data.sampled(max(_MOST_ROWS, 2 * answers), seed)
    team = _team(annotators, people, plan)
    held_out = min(_MOST_HELD_OUT, len(problem.labels) // 3)
    counts = _counts(plan, len(problem.labels) - held_out, len(team))
    seeds = np.random.default_rng(seed).integers(2**31, size=repeats).tolist()
    with parallel_config("loky", inner_max_num_threads=1):
        runs = Parallel(workers or -1)(
            delayed(_run)(problem, replace(plan, seed=own), team, interview, held_out, counts)
            for own in seeds
        )
    sizes = (
        _size(count, trials, held_out, effect, plan.level)
        for count, trials in zip(counts, zip(*runs, strict=True), strict=True)
    )
    return Forecast(score, effect, tuple(sizes), tuple(arm.name for arm in plan.arms))


def _check_interview(plan: Plan, interview: str | None) -> None:
    if interview is not None:
        get_interview(interview)
    if plan.uses_statements and interview is None:
        raise CuedropError(
            "An arm uses the statements, so say how the simulated people make them: "
            "--interview frank, vague or backward (interview= in Python)."
        )
    if interview is not None and not plan.uses_statements:
        raise CuedropError(
            "No arm uses the statements, so an interview would change nothing. Leave it out, or "
            "compare adaptive with adaptive+interview."
        )


def _team(annotators: Any, people: int | None, plan: Plan) -> list[Annotator]:
    kinds = annotators if isinstance(annotators, list | tuple) and annotators else [annotators]
    whole = plan.design == "people"
    fewest = FEWEST_PEOPLE * len(plan.arms) if whole else 1
    people = max(len(kinds), fewest, 3) if people is None else people
    require_count("people", people, least=fewest)
    return list(islice(cycle(map(get_annotator, kinds)), people))


def _counts(plan: Plan, pool: int, people: int) -> list[int]:
    most = min(plan.answers, pool)
    fewest = max(_FEWEST_ANSWERS, 2 * people, 4 * len(plan.arms))
    if most < fewest:
        raise CuedropError(
            f"A simulated trial needs {fewest} answers or more, but this one could have {most}. "
            "Give more labelled rows, or allow more answers."
        )
    return [most // part for part in (8, 4, 2, 1) if most // part >= fewest]


def _run(
    problem: Problem,
    plan: Plan,
    team: list[Annotator],
    interview: str | None,
    held_out: int,
    counts: list[int],
) -> list[Comparison]:
    rng = np.random.default_rng(plan.seed)
    arrivals = [team[place] for place in rng.permutation(len(team))]
    evidence = rehearse(problem, replace(plan, answers=counts[-1]), arrivals, held_out, interview)
    return [compare_arms(stopped_at(evidence, count))[0] for count in counts]


def _size(
    answers: int, trials: Sequence[Comparison], held_out: int, effect: float | None, level: float
) -> Size:
    """Power is the chance that a difference with the trials' spread clears their own margins.

    The variance that is due to the held-out rows falls in proportion to their number.
    """
    differences = np.array([trial.difference.value for trial in trials])
    of_rows = float(np.mean([trial.luck_of_rows.variance for trial in trials]))
    of_answers = max(float(differences.var(ddof=1)) - of_rows, 0)
    sought = abs(differences.mean()) if effect is None else effect

    def margins(growth: float) -> Iterator[float]:
        for trial in trials:
            rows = Luck(trial.luck_of_rows.variance / growth, trial.luck_of_rows.freedom * growth)
            yield (rows + trial.luck_of_answers).margin(level) if trial.luck_of_answers else inf

    def power(growth: float) -> float:
        spread = max(np.sqrt(of_answers + of_rows / growth), 1e-12)
        room = sought - np.array(list(margins(growth)))
        return float(ndtr(room / spread).mean()) if sought else 0.0

    return Size(answers, estimate_mean(differences), {n: power(n / held_out) for n in OUTCOMES})

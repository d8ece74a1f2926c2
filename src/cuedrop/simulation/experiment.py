"""`simulate`: turn what the user asked for into a grid, and run it."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from cuedrop.errors import CuedropError, require_count, unknown_name
from cuedrop.evaluation import METRICS
from cuedrop.simulation.annotators import Annotator, Team
from cuedrop.simulation.arms import Arm, baseline_for, cross, line_up
from cuedrop.simulation.base_rates import Rate
from cuedrop.simulation.disguises import disguised
from cuedrop.simulation.naming import by_unique_name
from cuedrop.simulation.problem import Problem, load_problem
from cuedrop.simulation.results import Results
from cuedrop.simulation.running.checkpoint import Checkpoint
from cuedrop.simulation.running.grid import Grid
from cuedrop.simulation.running.plan import Plan
from cuedrop.simulation.running.workers import run_locally, run_on_cluster


def simulate(
    data: Any,
    *,
    target: str | None = None,
    positive: object = None,
    annotators: str | Annotator | Team | Iterable[str | Annotator | Team] = "take-the-best",
    samplers: Any = None,
    hiding: Any = None,
    base_rates: Rate | Sequence[Rate] = None,
    interview: str | Sequence[str] | None = None,
    arms: Iterable[Arm] | None = None,
    model: Any = None,
    warm_up: int = 1,
    outcomes: int = 0,
    costs: Mapping[Any, float] | None = None,
    metric: str | None = None,
    top: int | None = None,
    repeats: int = 10,
    queries: int = 350,
    every: int = 1,
    max_rows: int | None = None,
    disguise: str | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    checkpoint: str | PathLike[str] | None = None,
    progress: bool = True,
) -> Results:
    """Compare ways of asking, on tables whose true labels are known.

    Args:
        data: a path, a `sample:NAME`, a frame or a `Problem`; a list of them; or a dict of them
            by name.
        target: the column of true labels; by default each table's last.
        positive: the target's value, or values, that count as "yes"; the rest are merged.
        annotators: who answers. A name, an object, or a list of them. Names joined by +, or a
            `Team`, take turns.
        samplers: likewise; by default "entropy".
        hiding: likewise; by default "adaptive".
        base_rates: None, "true", "rough", "range", "true+10", "true-10", {class: share} or
            {class: (low, high)}; or a list of them.
        interview: "frank", "vague" or "backward", or a list of them. Each arm that has the
            annotator-aware model is run again with the annotators' statements, and is set
            against the interview alone.
        arms: the exact arms to run. Without it, samplers, hiding and base_rates are crossed,
            and random sampling and each arm with nothing hidden are added. The baseline
            always runs: entropy sampling with nothing hidden, or the known outcomes alone.
        model: "logistic", "boosting" or a scikit-learn classifier, for every arm; or
            "annotator-aware", for the arms that hide, except by the paper's rule. By default
            only adaptive hiding gets "annotator-aware", and the rest get "logistic".
        warm_up: how many true-labelled rows of each class every arm starts from.
        outcomes: how many random rows every arm is taught first, with their true labels.
        costs: {class: the cost of getting a row of it wrong}. They move every arm's decisions.
        metric: the score of the areas, gains and curves: "accuracy", "balanced_accuracy",
            "roc_auc", "average_precision", "brier" or "cost". By default accuracy or, with
            costs, cost.
        top: also give each arm's last model's precision among so many test rows, those that it
            ranks highest for `positive`, or else for the favourable class or the last.
        repeats: how many random splits. Two or more give intervals.
        queries: how many labels to ask for, up to 80% of the pool.
        every: read the curve at every so many labels, and at the last.
        max_rows: sample a larger table down to this many rows.
        disguise: "folded", "gaps", "list" or "text". It changes how each table is written for the
            learner, while the annotators read it as it was.
        seed: fixes the whole simulation.
        workers: how many processes; by default one a core. The results do not depend on it.
        scheduler: the address of a Dask scheduler to run on instead.
        checkpoint: a file that keeps finished runs, from which the next call resumes.
        progress: show a progress bar, on a terminal or in a notebook.
    """
    plan = Plan(
        queries=queries,
        every=every,
        seed=seed,
        model=model,
        warm_up=warm_up,
        outcomes=outcomes,
        costs=costs,
        top=top,
    )
    require_count("repeats", repeats, least=1)
    for name, count in {"max_rows": max_rows, "workers": workers}.items():
        if count is not None:
            require_count(name, count, least=1)
    if workers and scheduler is not None:
        raise CuedropError("A cluster has its own workers. Give workers or a scheduler, not both.")
    lined_up = _arms(arms, samplers, hiding, base_rates)
    if interview is not None:
        if arms is not None:
            raise CuedropError("Give each of the arms its own interview: Arm(interview='frank').")
        lined_up += _with_interviews(lined_up, _listed("interview", interview), plan)
    grid = Grid(
        metric=_metric(("cost" if costs else "accuracy") if metric is None else metric),
        arms=line_up(lined_up, baseline_for(outcomes)),
        annotators=_annotators(annotators),
        problems={
            name: disguised(replace(problem, name=name).sampled(max_rows, seed), disguise, seed)
            for name, problem in _problems(data, target, positive).items()
        },
        repeats=int(repeats),
        plan=plan,
    )
    saved = None if checkpoint is None else Checkpoint(Path(checkpoint), grid)
    return _run(grid, saved, workers, scheduler, progress)


def _run(
    grid: Grid, saved: Checkpoint | None, workers: int | None, scheduler: str | None, shown: bool
) -> Results:
    runs = saved.load() if saved else {}
    reused, jobs = len(runs), grid.jobs(done=runs)
    if scheduler is None:
        batches = run_locally(jobs, grid.problems, workers)
    else:
        batches = run_on_cluster(jobs, grid.problems, scheduler)
    with _progress_bar(shown) as bar, closing(batches):
        task = bar.add_task("", total=len(grid.cells()), completed=reused)
        for batch in batches:
            if saved:
                saved.save(batch)
            runs |= batch
            bar.advance(task, len(batch))
    return Results(grid, runs, reused=reused)


def _progress_bar(shown: bool) -> Progress:
    console = Console(file=sys.__stderr__)  # A command filters what goes to sys.stderr.
    columns = ("Simulating", BarColumn(), MofNCompleteColumn(), "runs", TimeRemainingColumn())
    watched = console.is_terminal or console.is_jupyter
    return Progress(*columns, console=console, transient=True, disable=not (shown and watched))


def _metric(given: str) -> str:
    """Take a metric's name or its title, however its words are joined."""
    typed = str(given).lower().replace("-", " ").replace("_", " ")
    for name, metric in METRICS.items():
        if typed in (name.replace("_", " "), metric.title.lower()):
            return name
    raise unknown_name("metric", given, METRICS)


def _arms(arms: Any, samplers: Any, hiding: Any, base_rates: Any) -> list[Arm]:
    if arms is None:
        return cross(
            _listed("samplers", Arm.sampler if samplers is None else samplers),
            _listed("hiding", Arm.hiding if hiding is None else hiding),
            _listed("base_rates", base_rates),
        )
    if any(axis is not None for axis in (samplers, hiding, base_rates)):
        raise CuedropError("Give either arms, or samplers, hiding and base_rates to cross.")
    return _listed("arms", arms)


def _with_interviews(arms: list[Arm], kinds: list[str], plan: Plan) -> list[Arm]:
    if not (able := list(filter(plan.can_use_statements, arms))):
        raise CuedropError(
            "No arm can use an interview: only the annotator-aware model learns from statements, "
            "and the baseline and the paper's arms never have it. Use --hiding adaptive without "
            "--model, or another policy that hides with --model annotator-aware."
        )
    return [replace(arm, interview=kind, name="") for kind in kinds for arm in able]


def _annotators(annotators: Any) -> dict[str, Team]:
    teams = [Team.of(one) for one in _listed("annotators", annotators)]
    distinct = (team for position, team in enumerate(teams) if team not in teams[:position])
    return by_unique_name((team.name, team) for team in distinct)


def _problems(data: Any, target: str | None, positive: object) -> dict[str, Problem]:
    def load(source: Any, name: str | None = None) -> tuple[str, Problem]:
        if not isinstance(source, Problem):
            source = load_problem(source, name=name, target=target, positive=positive)
        elif target is not None or positive is not None:
            raise CuedropError("A Problem has its target already; give these to load_problem.")
        return name or source.name, source

    if isinstance(data, Mapping) and data and all(map(_is_table, data.values())):
        return by_unique_name(load(source, str(name)) for name, source in data.items())
    if _is_table(data):
        return by_unique_name([load(data)])
    return by_unique_name(map(load, _listed("data", data)))


def _is_table(thing: object) -> bool:
    """Tell a table from a list of tables, and from one column of a table."""
    if isinstance(thing, str | PathLike | Mapping | Problem) or hasattr(thing, "columns"):
        return True
    return getattr(thing, "ndim", None) == 2


def _listed(name: str, given: Any) -> list[Any]:
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        return [given]
    listed = list(given)
    if not listed:
        raise CuedropError(f"{name} is empty. Give at least one.")
    return listed

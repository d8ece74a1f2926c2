"""`cuedrop status`: the dashboard's numbers, in the terminal."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from cuedrop.cli.flags import ProjectFile
from cuedrop.cli.impact import print_rates, print_warning
from cuedrop.cli.tables import print_table
from cuedrop.cli.terminal import printable
from cuedrop.sentences import counted

if TYPE_CHECKING:
    from cuedrop.evaluation import Estimate
    from cuedrop.projects import Evaluation, Summary
    from cuedrop.projects.analysis.insights import Insights
    from cuedrop.projects.analysis.summary import Person


def command(
    project: ProjectFile,
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure, as JSON.")] = False,
) -> None:
    """Show how far a project has come, how good its model is, and whether to stop."""
    from cuedrop.projects import Project

    with Project.open(project) as opened:
        summary, insights = opened.summary(), opened.insights()
        wants_rate = opened.settings.base_rate is None and not opened.in_trial
        trial = opened.trial() if opened.in_trial else None
    if as_json:
        audit = [] if insights.audit is None else insights.audit.to_dicts()
        found = asdict(insights) | {"audit": audit}
        running = {"trial": trial.to_dict()} if trial else {}
        print(json.dumps({"summary": asdict(summary), "insights": found, **running}, indent=2))
    else:
        print_warning(insights.impact)
        _print_summary(summary)
        if trial:
            _say(" ".join(trial.sentences))
        _print_insights(insights, summary, wants_rate)


def _rests_on_statements(summary: "Summary") -> bool:
    return not (summary.answers or summary.taught) and any(one.cues for one in summary.people)


def _print_summary(summary: "Summary") -> None:
    classes = ", ".join(f"{name}: {count:,}" for name, count in summary.class_counts.items())
    _say(
        f"Answers: {summary.answers:,} ({classes}), on {summary.labelled_rows:,} of "
        f"{summary.rows:,} rows."
    )
    aside = f" Set aside: {summary.set_aside:,}." * bool(summary.set_aside)
    _say(f"True outcomes: {summary.taught:,} taught and {summary.held_out:,} held out.{aside}")
    if (agreement := summary.agreement).pairs:
        _say(
            f"Pairs of answers that agree: {agreement.agreed:,} of {agreement.pairs:,}. "
            f"Disputed rows: {agreement.disputed:,}. Rulings: {summary.rulings:,}."
        )
    if summary.people:
        headings = ["person", "cues", "answered", "imported", "skipped", "right on known outcomes"]
        print_table(headings, map(_person, summary.people))


def _person(person: "Person") -> list[str]:
    counts = [f"{count:,}" for count in (person.answered, person.imported, person.skipped)]
    counts.insert(0, "-" if person.cues is None else str(person.cues))
    if (right := person.accuracy) is None:
        return [person.name, *counts, "-"]
    interval = f"{right.low:.0%} to {right.high:.0%}"
    return [person.name, *counts, f"{right.value:.0%} ({interval}) of {right.count:,}"]


def _print_insights(insights: "Insights", summary: "Summary", wants_rate: bool) -> None:
    print()
    if _rests_on_statements(summary) and insights.calibrated is not None:
        _say("So far the model rests on the stated cues alone.")
    if insights.evaluation is not None:
        _say(insights.evaluation.verdict)
        _print_scores(insights.evaluation)
        print()
    elif insights.calibrated is None:
        _say("There is no model yet. Answers or outcomes of two classes give one.")
    elif summary.awaited:
        _say(
            f"To score the model, add the outcomes of the {counted(summary.awaited, 'row')} "
            "that you drew: `cuedrop outcomes PROJECT FILE --label outcome`."
        )
    else:
        _say(
            "The model cannot be scored without the true outcomes of some random rows. "
            "`cuedrop outcomes PROJECT --draw 100` lists some to look up."
        )
    if insights.calibrated is False:
        _say("The probabilities are uncalibrated: they rest on opinions, or on too few outcomes.")
        if wants_rate:
            _say("A rough base rate would help: `cuedrop label PROJECT --base-rate CLASS=0.1-0.3`.")
    _say(insights.stopping.advice)
    if insights.impact is not None:
        print_rates(insights.impact, "model")


def _print_scores(found: "Evaluation") -> None:
    from cuedrop.evaluation import METRICS
    from cuedrop.evaluation.verdict import format_score

    def cell(metric: str, score: "Estimate | float | None") -> str:
        return "-" if score is None else format_score(metric, score)

    scores = (
        [metric.title, cell(name, found.scores[name])]
        + [cell(name, rival.scores[name]) for rival in found.rivals]
        for name, metric in METRICS.items()
        if name != "cost" or found.metric == "cost"
    )
    print_table(
        ["score", "model (95% interval)", *(r.name.replace("_", " ") for r in found.rivals)], scores
    )
    classes = (
        [name, f"{one.rows:,}", cell("accuracy", one.recall), cell("accuracy", one.precision)]
        for name, one in found.classes.items()
    )
    print_table(["class", "rows", "recall", "precision"], classes)
    shown = [found.metric, "roc_auc"]
    for column, groups in found.groups.items():
        rows = ([g.name, f"{g.rows:,}", *(cell(m, g.scores[m]) for m in shown)] for g in groups)
        print_table([column, "rows", *(METRICS[name].title for name in shown)], rows)


def _say(text: str) -> None:
    print(printable(text, len(text)))

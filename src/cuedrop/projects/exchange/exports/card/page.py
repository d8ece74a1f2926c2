"""Gathering what the card says."""

from collections.abc import Mapping
from hashlib import sha256
from importlib.metadata import version
from platform import python_version

from cuedrop.evaluation import METRICS
from cuedrop.evaluation.verdict import format_score
from cuedrop.learning import Follower
from cuedrop.projects.analysis.charts import charts_of
from cuedrop.projects.analysis.insights import Insights
from cuedrop.projects.analysis.summary import summarise
from cuedrop.projects.exchange.exports.card.discretion import FEWEST_CASES, Discretion
from cuedrop.projects.record import clock
from cuedrop.projects.setup import Snapshot
from cuedrop.reports import render

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "polars")


def card_page(
    snapshot: Snapshot, learner: Follower, insights: Insights, files: Mapping[str, bytes]
) -> str:
    """`files` holds the model's files, by name, to take their fingerprints."""
    setup, discretion = snapshot.setup, Discretion(snapshot.setup)
    charts = None
    if setup.is_linear:
        measured = len(learner.observations.pool.reference_rows)
        charts = charts_of(learner.points, discretion.scorecard(learner.scorecard(), measured))
    by_group = insights.evaluation.groups if insights.evaluation else {}
    # Also a group that is too small to be named may miss the mark.
    protected = insights.impact.columns.values() if insights.impact else ()
    return render(
        __package__,
        "card.html",
        settings=setup.settings,
        attributes=learner.attributes,
        costs=learner.costs,
        summary=summarise(snapshot, {}),
        learned_answers=len(learner.observations) - len(learner.observations.settled),
        learned_interviews=len(learner.belief.stated_by),
        findings={one.annotator: one for one in insights.audit or ()},
        charts=charts,
        evaluation=insights.evaluation,
        calibrated=insights.calibrated,
        impact=insights.impact and discretion.impact(insights.impact),
        misses_mark=any(rate.meets_mark is False for one in protected for rate in one.model),
        groups={name: discretion.groups(name, own) for name, own in by_group.items()},
        fingerprints={name: sha256(content).hexdigest() for name, content in files.items()},
        versions={"Python": python_version()} | {name: version(name) for name in _LIBRARIES},
        made_at=clock.now(),
        fewest=FEWEST_CASES,
        metrics=METRICS,
        format_score=format_score,
    )

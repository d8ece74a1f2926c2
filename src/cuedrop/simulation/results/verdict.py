"""A few plain sentences: did hiding help here, and does the model beat its simple rivals?"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np

from cuedrop.evaluation import METRICS, Estimate, estimate_mean
from cuedrop.simulation.arms import Arm, find
from cuedrop.simulation.results.summary import Comparison, direction, in_words

_LISTED_AT_MOST = 2
_UNCLEAR = "did not clearly change"
_RIVAL = "always answering the commonest class"


@dataclass(frozen=True)
class Effect:
    """What a hiding policy added to the area, all else being equal."""

    hiding: str
    annotator: str
    gain: Estimate
    settings: int
    """Over how many samplers and base rates it is averaged."""
    gains: dict[str, Estimate]
    """For every metric."""


def hiding_effects(comparison: Comparison) -> Iterator[Effect]:
    """Set each arm against its twin that hides nothing, and average over a policy's arms.

    So the gain of a better sampler, a base rate or an interview is never credited to hiding.
    """
    arms = comparison.grid.arms
    policies: dict[str, list[tuple[Arm, Arm]]] = {}
    for arm in arms:
        if arm.hides and (twin := find(replace(arm, hiding="none"), arms)):
            policies.setdefault(arm.parts["hiding"], []).append((arm, twin))
    return (_effect(comparison, policy, pairs) for policy, pairs in policies.items())


def verdict(comparisons: Sequence[Comparison]) -> str:
    """Speak of ranking and of decisions. A model that a simple rival matches is never praised."""
    grid = comparisons[0].grid
    aspects = grid.aspects
    asking = [arm for arm in grid.arms if arm.asks]
    judged = [arm for arm in asking if arm.hides] or asking
    beats_rival, beside_rival = _beside_rival(comparisons, judged, aspects["decisions"])
    unstated = [arm for arm in judged if grid.plan.outcomes and not arm.interview]
    added = _leads(comparisons, unstated, lambda arm: grid.baseline)
    over_interviews = _leads(comparisons, grid.interviewing, attrgetter("interview_alone"))
    adds = all(
        any(one.gains[m].sign > 0 for one in leads for m in aspects.values())
        for leads in (added, over_interviews)
        if leads
    )
    effects = [effect for comparison in comparisons for effect in hiding_effects(comparison)]

    if not effects:
        hiding = "Hiding was not tested here: no arm that hides has a twin that shows everything."
    elif grid.repeats < 2:
        hiding = f"One repeat cannot tell whether hiding helped here. {_evidence(effects, aspects)}"
    else:
        headline = f"{_headline(effects, aspects)}: it" if beats_rival and adds else "Hiding"
        hiding = f"{headline} {_changes(effects, aspects)}. {_evidence(effects, aspects)}"
    outcomes = (
        ""
        if not added
        else (
            f"Against the {grid.plan.outcomes:,} known outcomes alone, the answers "
            f"{_changes(added, aspects)}. {_evidence(added, aspects)}"
        )
    )
    kinds = dict.fromkeys(arm.interview for arm in grid.interviewing)
    findings = [*(_beside_interview(comparisons, kind) for kind in kinds), outcomes, hiding]
    sentences = [*findings, beside_rival] if beats_rival else [beside_rival, *findings]
    return " ".join(sentence for sentence in sentences if sentence)


def _beside_interview(comparisons: Sequence[Comparison], kind: str | None) -> str:
    """Whether the answers beat the interview alone, and what the statements added to them."""
    grid = comparisons[0].grid
    aspects, arms = grid.aspects, [arm for arm in grid.interviewing if arm.interview == kind]
    leads = _leads(comparisons, arms, attrgetter("interview_alone"))
    answers, rival = "answers" + " and outcomes" * bool(grid.plan.outcomes), f"the {kind} interview"
    evidence = _evidence(leads, aspects)
    if grid.repeats < 2:
        return f"One repeat cannot tell whether the {answers} beat {rival} alone. {evidence}"
    signs = [{lead.gains[metric].sign for metric in aspects.values()} for lead in leads]
    if all(1 in one and -1 not in one for one in signs):
        finding = "beat"
    elif any(1 in one for one in signs):
        finding = "only partly beat"
    else:
        finding = "did worse than" if all(-1 in one for one in signs) else "did not clearly beat"
    how = f": they {_changes(leads, aspects)}" * any(one != {0} for one in signs)
    stating = _changes(_leads(comparisons, arms, attrgetter("without_interview")), aspects)
    return (
        f"The {answers} {finding} {rival} alone{how}. {evidence} "
        f"Against the answers without them, the {kind} statements {stating}."
    )


def _leads(
    comparisons: Sequence[Comparison], arms: Sequence[Arm], rival_of: Callable[[Arm], Arm]
) -> list[Effect]:
    """Of each arm over its rival, with each annotator."""
    return [
        _effect(comparison, arm.name, [(arm, comparison.grid.like(rival_of(arm)))])
        for comparison in comparisons
        for arm in arms
    ]


def _effect(comparison: Comparison, name: str, pairs: Sequence[tuple[Arm, Arm]]) -> Effect:
    gains = {
        metric: estimate_mean(np.mean([comparison.lead(*pair, metric) for pair in pairs], axis=0))
        for metric in METRICS
    }
    return Effect(name, comparison.annotator, gains[comparison.grid.metric], len(pairs), gains)


def _headline(effects: Sequence[Effect], aspects: Mapping[str, str]) -> str:
    signs = [{effect.gains[metric].sign for metric in aspects.values()} for effect in effects]
    clear = set.union(*signs) - {0}
    if len(clear) != 1:
        return "Hiding had mixed effects here" if clear else "Hiding made no clear difference here"
    verb = "helped" if 1 in clear else "hurt"
    return f"Hiding {verb} here" if all(clear <= one for one in signs) else f"Hiding {verb} in part"


def _changes(effects: Sequence[Effect], aspects: Mapping[str, str]) -> str:
    objects: dict[str, list[str]] = {"improved": [], "worsened": [], _UNCLEAR: []}
    for aspect, metric in aspects.items():
        signs = [effect.gains[metric].sign for effect in effects]
        for verb, count in {"improved": signs.count(1), "worsened": signs.count(-1)}.items():
            cases = f" in {count} of {len(signs)} cases" * (count < len(signs))
            objects[verb] += [f"the {aspect}{cases}"] * bool(count)
        objects[_UNCLEAR] += [f"the {aspect}"] * (not any(signs))
    clauses = (
        f"{verb} {_joined(names, 'or' if verb == _UNCLEAR else 'and')}"
        for verb, names in objects.items()
        if names
    )
    return ", and ".join(clauses)


def _evidence(effects: Sequence[Effect], aspects: Mapping[str, str]) -> str:
    annotators = list(dict.fromkeys(effect.annotator for effect in effects))
    if len(effects) <= _LISTED_AT_MOST and len(annotators) == 1:
        found = "; ".join(
            f"{effect.hiding} gave "
            + _joined([in_words(effect.gains[m], m) for m in aspects.values()])
            for effect in effects
        )
    else:
        spans = (_span(effects, m, len(annotators) > 1) for m in aspects.values())
        found = "the results ran " + "; and ".join(spans)
    who = "simulated annotators"
    if len(annotators) == 1:
        who = f"the simulated {annotators[0]} {'team' if '+' in annotators[0] else 'annotator'}"
    averaged = ", averaged over the samplers and base rates" * any(e.settings > 1 for e in effects)
    return f"With {who}{averaged}, {found}."


def _span(effects: Sequence[Effect], metric: str, name_annotators: bool) -> str:
    worst, *_, best = sorted(effects, key=lambda effect: effect.gains[metric].value)
    low, high = (
        f"{in_words(one.gains[metric], metric)} for {one.hiding}"
        + f" with {one.annotator}" * name_annotators
        for one in (worst, best)
    )
    return f"from {low} to {high}"


def _beside_rival(
    comparisons: Sequence[Comparison], arms: Sequence[Arm], metric: str
) -> tuple[bool, str]:
    """Whether any of these arms decides better than the commonest class, and that in words."""

    def areas(views: Sequence[Comparison]) -> list[float]:
        return sorted(float(view.areas(arm, metric).mean()) for view in views for arm in arms)

    def wins(views: Sequence[Comparison]) -> list[bool]:
        rival = views[0].commonest[metric]
        return [direction(metric) * (area - rival) > 1e-9 for area in areas(views)]

    found, won = areas(comparisons), wins(comparisons)
    span = " to ".join(dict.fromkeys(f"{area:.1f}" for area in (found[0], found[-1])))
    figures = (
        f"mean {METRICS[metric].title}{' with hiding' * arms[0].hides} was {span}, against "
        f"{comparisons[0].commonest[metric]:.1f}"
    )
    if not any(won):
        return False, f"The decisions were no better than {_RIVAL} here: {figures}."
    lost_on = [t for t in comparisons[0].tables if not any(wins([c.on(t) for c in comparisons]))]
    doubts = [f"in {won.count(False)} of {len(won)} cases"] * (not all(won))
    doubts += [f"on {_joined(lost_on)}"] if lost_on else []
    but = f", which did at least as well {_joined(doubts)}" if doubts else ""
    return True, f"The {figures} for {_RIVAL}{but}."


def _joined(parts: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(parts[:-1])} {joint} {parts[-1]}" if len(parts) > 1 else "".join(parts)

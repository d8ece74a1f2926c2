"""A few plain sentences: did hiding help here, and does the model beat its simple rivals?"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from operator import attrgetter

import numpy as np

from cuedrop.evaluation import METRICS, Estimate
from cuedrop.evaluation.rivals import CONSTANTS
from cuedrop.evaluation.verdict import lead_of
from cuedrop.evaluation.verdict import verdict as against_rivals
from cuedrop.sentences import listed
from cuedrop.simulation.arms import Arm, find
from cuedrop.simulation.results.summary import Comparison, gain_of, in_words
from cuedrop.simulation.running.grid import Grid

_UNCLEAR = "did not clearly change"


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
    policies: dict[str, list[tuple[Arm, Arm]]] = {}
    for arm, twin in _twins(comparison.grid.arms):
        policies.setdefault(arm.parts["hiding"], []).append((arm, twin))
    return (_effect(comparison, policy, pairs) for policy, pairs in policies.items())


def _twins(arms: Sequence[Arm]) -> Iterator[tuple[Arm, Arm]]:
    for arm in arms:
        if arm.hides and (twin := find(replace(arm, hiding="none"), arms)):
            yield arm, twin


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
    hiding += _other_models(grid)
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


def _other_models(grid: Grid) -> str:
    """A policy may bring its own model, whose gain must not pass for that of hiding alone."""
    model_of = grid.plan.model_of
    pairs = [(arm, twin) for arm, twin in _twins(grid.arms) if model_of(arm) != model_of(twin)]
    if not (policies := dict.fromkeys(arm.parts["hiding"] for arm, _ in pairs)):
        return ""
    return f" The figures for {listed(policies)} include a change of model, and not hiding alone."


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
        metric: gain_of(np.mean([comparison.lead(*pair, metric) for pair in pairs], 0), metric)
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
        f"{verb} {listed(names, 'or' if verb == _UNCLEAR else 'and')}"
        for verb, names in objects.items()
        if names
    )
    return ", and ".join(clauses)


def _evidence(effects: Sequence[Effect], aspects: Mapping[str, str]) -> str:
    """The figures of one effect. Of several, only the largest clear loss and gain."""
    annotators = list(dict.fromkeys(effect.annotator for effect in effects))
    who = "simulated annotators"
    if len(annotators) == 1:
        who = f"the simulated {annotators[0]} {'team' if '+' in annotators[0] else 'annotator'}"
    averaged = ", averaged over the samplers and base rates" * any(e.settings > 1 for e in effects)
    cases = [(effect, metric) for effect in effects for metric in aspects.values()]

    def said(effect: Effect, metrics: Iterable[str]) -> str:
        by = f" with {effect.annotator}" * (len(annotators) > 1)
        return f"{effect.hiding}{by} gave {listed(in_words(effect.gains[m], m) for m in metrics)}"

    if len(effects) == 1:
        return f"With {who}{averaged}, {said(effects[0], aspects.values())}."
    cases.sort(key=lambda case: case[0].gains[case[1]].value)
    losses, gains = ([(e, m) for e, m in cases if e.gains[m].sign == sign] for sign in (-1, 1))
    extremes = [f"at worst {said(effect, [metric])}" for effect, metric in losses[:1]]
    extremes += [f"at best {said(effect, [metric])}" for effect, metric in gains[-1:]]
    return f"With {who}{averaged}, {'; '.join(extremes) or 'any difference could be luck'}."


def _beside_rival(
    comparisons: Sequence[Comparison], arms: Sequence[Arm], metric: str
) -> tuple[bool, str]:
    """Whether any of these arms decides better than a constant answer, and that in words.

    The words are of the weakest arm or, if even the best is no better, of the best.
    """

    def lead(view: Comparison, arm: Arm) -> float:
        _, constant = view.toughest_constant(metric)
        return lead_of(metric, float(view.areas(arm, metric).mean()), constant)

    cases = sorted(product(comparisons, arms), key=lambda case: lead(*case))
    wins = sum(lead(*case) > 0 for case in cases)
    view, arm = cases[0 if wins else -1]
    subject = f"Along its curve, {arm.name}"
    if len(cases) > 1:
        by = f" with {view.annotator}" * (len(comparisons) > 1)
        subject = f"The {'weakest' if wins else 'best'} case, {arm.name}{by},"
    scores = {metric: float(view.areas(arm, metric).mean())}
    said = against_rivals(subject, scores, view.rivals_of(arm), metric, lambda _, x: f"{x:.1f}")
    if not wins:
        constant = CONSTANTS[view.toughest_constant(metric)[0]]
        return False, f"The decisions were no better than {constant} here. {said}"
    if wins < len(cases):
        said += f" A constant answer does as well in {len(cases) - wins} of {len(cases)} cases."
    if lost := [t for t in view.tables if all(lead(one.on(t), arm) <= 0 for one, arm in cases)]:
        said += f" On {listed(lost)}, the decisions were no better than a constant answer."
    return True, said

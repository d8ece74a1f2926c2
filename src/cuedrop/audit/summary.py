"""A finding in plain words."""

from cuedrop.audit.findings import OF_SEVERAL_CUES, Finding
from cuedrop.audit.reliance import listed
from cuedrop.sentences import counted


def summarise(finding: Finding) -> str:
    sentences = [_verdict(finding), _fallbacks(finding), _look_alikes(finding), _accuracy(finding)]
    return " ".join(filter(None, sentences))


def _verdict(finding: Finding) -> str:
    if not finding.answers:
        return "No answers yet."
    count = counted(finding.answers, "answer")
    given = [name for name, answers in finding.class_counts.items() if answers]
    if not finding.fits:
        reason = f", all “{given[0]}”," if len(given) == 1 and finding.answers > 1 else ""
        return f"Unclear: {count}{reason} cannot show a pattern."
    if (examined := finding.fits["guess"].count) < finding.answers:
        count = f"{examined:,} sampled answers"
    if finding.verdict == "several-cues":
        best = max((finding.fits[model] for model in OF_SEVERAL_CUES), key=lambda fit: fit.value)
        names = [cue.attribute for cue in finding.cues]
        chiefly = f", above all {listed(names, 'and')}" if names else ""
        return (
            f"Weighs several attributes{chiefly} "
            f"({finding.confidence:.0%} sure, from {count}). {best.name.capitalize()} "
            f"predicts {best.value:.0%} of the answers, and one cue "
            f"{finding.fits['one-cue'].value:.0%}."
        )
    if not finding.cues:
        return f"Unclear: no attribute clearly predicts these {count}."
    first = finding.cues[0]
    rule = f"{first.rule}. That rule gives {first.match.value:.0%} of the answers"
    if first.match.count < finding.answers and finding.hidden_share:
        rule += " where it was shown"
    if finding.verdict == "one-cue":
        return f"Goes by one attribute ({finding.confidence:.0%} sure, from {count}): {rule}."
    return f"Unclear: {count} do not settle whether one cue or several decide. The best is {rule}."


def _fallbacks(finding: Finding) -> str:
    names = [cue.attribute for cue in finding.cues if cue.role == "fallback"]
    return f"With it hidden, the answers follow {', then '.join(names)}." if names else ""


def _look_alikes(finding: Finding) -> str:
    if not finding.cues or not (others := finding.cues[0].look_alikes):
        return ""
    return (
        f"These answers cannot tell {finding.top_cue} apart from {listed(others, 'or')}, "
        "since they go together."
    )


def _accuracy(finding: Finding) -> str:
    if (share := finding.accuracy) is None:
        return ""
    return (
        f"Right on {share.value:.0%} of {share.count:,} known outcomes "
        f"(95% interval {share.low:.0%} to {share.high:.0%})."
    )

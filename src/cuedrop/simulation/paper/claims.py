"""The paper's two claims, set beside what was measured."""

from dataclasses import dataclass

from cuedrop.simulation.results import Results

CLAIMED_EFFECTIVENESS = 120


@dataclass(frozen=True)
class Claim:
    claimed: str
    found: str
    outcome: str


def every_table_improves(results: Results, arm: str) -> Claim:
    gains = {p.name: results.score(arm, table=p.name).gain for p in results.problems}
    signs = [gain.sign for gain in gains.values()]
    listed = "; ".join(f"{name} {gain}" for name, gain in gains.items())
    return Claim(
        claimed="Drop-out improves on entropy sampling on every table.",
        found=f"A clear gain on {signs.count(1)} of {len(signs)} tables, and a clear loss on "
        f"{signs.count(-1)}. In points: {listed}.",
        outcome={1: "confirmed", 0: "not confirmed", -1: "contradicted"}[min(signs)],
    )


def effectiveness_rises(results: Results, arm: str) -> Claim:
    score = results.score(arm)
    claimed = f"Effectiveness rises by {CLAIMED_EFFECTIVENESS}%, on areas averaged over the tables."
    ratio = score.effectiveness
    if ratio is None or ratio.low is None or ratio.high is None:
        return Claim(claimed, f"The ratio has no meaning: {score.effectiveness_note}.", "undefined")
    outcome = "compatible"
    if not ratio.low <= CLAIMED_EFFECTIVENESS <= ratio.high:
        outcome = "exceeded" if ratio.low > CLAIMED_EFFECTIVENESS else "contradicted"
    found = f"{ratio.value:+.0f}%, with a 95% interval of {ratio.low:+.0f}% to {ratio.high:+.0f}%."
    return Claim(claimed, found, outcome)

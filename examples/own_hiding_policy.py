"""Write a hiding policy, and measure it against the built-in ones with a simulated annotator."""

from dataclasses import dataclass

import numpy as np

from cuedrop import simulate
from cuedrop.learning import Case, Mask, Reason


@dataclass(frozen=True)
class ShowExtremes:
    """Show only the few attributes on which this row is most unusual."""

    count: int = 2
    trains_on_shown = True

    def hide(self, case: Case) -> Mask:
        # Text and gaps have no distance, so they draw one. `case.rng` keeps a run repeatable.
        drawn = case.rng.normal(size=len(case.names))
        unusual = np.abs(np.where(np.isnan(case.distances), drawn, case.distances))
        usual = np.argsort(-unusual)[self.count :]
        hidden = tuple(case.names[place] for place in usual if case.hideable[place])
        return Mask(hidden, Reason(f"Only the {self.count} most unusual values are shown."))


if __name__ == "__main__":
    policies = [ShowExtremes(), "rotate", "adaptive"]
    results = simulate("sample:wdbc", hiding=policies, repeats=5, queries=100, every=10, workers=1)
    for score in results.summary:
        print(f"{score.arm:<34} area {score.area:.1f}, gain {score.gain}")

"""What the names in a report stand for, in a sentence each."""

from collections.abc import Iterable, Mapping

_OWN = "Not one of cuedrop's named ones, but made by whoever ran this."
_SLIPS = "One answer in ten is a slip."

ANNOTATORS = {
    "take-the-best": "Goes by the best attribute that is shown, cut at its median.",
    "tuned": "Goes by the best attribute that is shown, with a well-placed cut.",
    "sloppy": "Goes by the best attribute that is shown. 15% of the answers are slips.",
    "tree": "Checks up to three attributes in turn, and stops at the first that decides.",
    "tally": "Lets the five best attributes that are shown vote.",
    "novice": f"Goes by one attribute, having learned which from only a few cases. {_SLIPS}",
    "narrow": f"Knows three attributes, and guesses when none of them is shown. {_SLIPS}",
    "biased": f"Goes first by the fourth-best attribute. {_SLIPS}",
    "limited": f"Knows five attributes, and gives the commonest class without them. {_SLIPS}",
    "insistent": f"Knows five attributes, and asks to see the whole row without them. {_SLIPS}",
    "wary": "Goes by one attribute, with slips, and says no more often the more is hidden.",
    "lens": "Adds up six attributes, with rough weights and some noise.",
    "anchored": "Adds up six attributes, but gives the first far too much weight.",
    "veto": "Says no if one attribute is bad, and otherwise adds up six.",
    "guesser": "Answers at random.",
    "swapper": "Goes by one attribute, but has mixed the classes up.",
    "expert": "Weighs every attribute well, and estimates those that are hidden.",
    "truth": "Always gives the true class, which is the best that anyone could do.",
}
POLICIES = {
    "none": "Shows the whole row.",
    "adaptive": "Learns what each person leans on, and hides that. Someone who weighs everything "
    "sees nearly everything. It also has a say in which row is asked about.",
    "rotate": "Hides attributes at random.",
    "dropout": "Hides at most one attribute, by the drop-out paper's rule.",
    "dropout-signed": "The drop-out paper's rule to the letter, with signed distances.",
}
SAMPLERS = {
    "entropy": "Asks about the row that the model is least sure of.",
    "random": "Asks about any row.",
    "margin": "Asks about the row whose two likeliest classes are closest.",
    "least-confident": "Asks about the row whose likeliest class is least likely.",
    "committee": "Asks about the row on which five models disagree most.",
    "information-density": "Asks about a row that is both uncertain and typical.",
    "inverse-density": "Asks about a row that is both uncertain and unusual.",
}


def explain(
    *, annotators: Iterable[str] = (), policies: Iterable[str], samplers: Iterable[str]
) -> list[tuple[str, str]]:
    """Each name once, with its meaning. A team's name joins its members' with +."""
    members = [name for team in annotators for name in team.split("+")]
    return [
        *_explained(members, "Simulated annotator", ANNOTATORS),
        *_explained(policies, "Hiding policy", POLICIES),
        *_explained(samplers, "Sampler", SAMPLERS),
    ]


def _explained(names: Iterable[str], kind: str, known: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(name, f"{kind}. {known.get(name, _OWN)}") for name in dict.fromkeys(names)]

"""What the model takes for granted before any answer. docs/internals/model.md has the method.

They were chosen with simulated annotators, on the development half of the suite.
"""

# How people decide

SLIP = 0.1
"""The share of answers that go against the deciding cue. It is learned for each person."""
UNUSED = 0.2
"""The share of the cues that a person does not use at all. It is learned too."""
GUESS_WEIGHT = 5
"""A first guess, such as those two, counts as so many observations."""
BANDS = 0.1
"""The share of cues on a number that are a band, with one answer for both extremes."""
BAND_OFF_CENTRE = 0.05
"""How far a band's middle tends to lie from the median, as a share of the rows."""
EARLY_DOUBT = 50
"""One cue explains a few answers of anyone. At this many, the odds for it are still halved."""
GUESSING_ODDS = 0.1
"""That a person guesses, against each other way of deciding."""
NEGLIGIBLE = 0.03
"""To explain less than this share of the answers' entropy is no better than guessing."""

WARY = 0.6
"""Where the search starts for the share of answers that would ignore a wholly hidden row."""

VETO_SLIP, VETO_DOUBT = 0.02, 5
"""The share of answers that go against a veto, and the log odds against there being one."""

# What else shows how they decide

STATED_DIRECTION = 1.4
"""The log odds that a cue points as it was said to."""
STATED_BAND = 2.0
"""A stated limit or band is rarer, and so counts this many times as much."""
BELIED = 1.5
"""In standard errors: answers that go so far against a statement make its directions void."""
NAMED, NAMED_IN_VAIN = 0.85, 0.03
"""The chance that someone names their first cue, and one that they do not use."""
REFUSED_IN_SPITE = 0.1
"""The odds of a skip, or a wish to see more, though a cue that the person uses is shown."""
PROOF_OF_USE = 3
"""In log odds. A cue with so much evidence from answers is not blamed for such a refusal."""

# What a habit says of the truth

RANK_DECAY = 0.25
"""The cue of rank r, from 0, tells the truth about as well as (1 + r) ** -RANK_DECAY."""
SUM_WORTH = 3
"""In a team, the precision of someone who weighs, beside 1 for someone who goes by cues."""
HALF_TOLD = 50
"""With this many answers, half of what a person can tell has been told."""
STATEMENT_WORTH = 10
"""In a team, a statement counts like this many answers."""
STATED_WEIGHT, STATED_DOUBT = 1.0, 0.45
"""The spread of each logit that a statement stands for, and that of each weight about it."""
SPREAD = 1.25
"""Of each logit over the rows. Opinions cannot tell how noisy the world is."""
LEAST_LEFT = 0.3
"""What striking leaves of an opinion is not stretched to the full spread from less than this."""
LOOK_ALIKE = 0.5
"""The correlation with a struck cue's points from which another must prove its use in full."""
GOOD_FAITH = 4
"""The log odds that someone means the classes as the others do."""
AGREEMENT = 12
"""What a perfect correlation with the rest of a team adds to those log odds."""
VALIDITY = 0.25
"""The correlation with the outcomes that is expected of someone in good faith."""
USUAL_ACCURACY = 0.8
"""The share of a trusted person's answers that are right, until the model can tell."""

# How common the classes are

BOLD_CUT = 2
"""In log odds. A cut that is nearer the median than this says less, since many cuts lie there."""
SKEW_SAY = 1.5
"""The say of the score's skew. The rarer class tends to lie in its long tail."""
ERROR_BY_SUM, ERROR_BY_CUES = 0.15, 0.6
"""In log odds: how far the shares in an opinion tend to be from the true ones."""
ROUGH_RATE, WRONG_RATE = 0.3, 2.0
"""In log odds: how far off a rough base rate may be, and one that is simply wrong."""

# How far the truth may lie from the opinion

SHAPES = (1, 0.3, 0.15, 0.1, 1, 1, 1)
"""The spread of the weight of each kind of `Shape`, beside that of a straight line."""
DISTANCE = 2.0
"""The spread, in log odds over the rows, of what outcomes add."""
INTERCEPT = 2.0
"""The spread of what they add to each intercept."""
TYPICAL_SPREAD = 0.6
"""Random rows seldom have less than this part of the variance of the opinion over all rows."""
FIRMNESS = 2
"""In weights: how firmly an attribute's own scale is tied to the usual one."""

"""What makes one draft of `auto` better than another. Costs add up, and lower reads better.

The unit is roughly a nat of surprise to a language model. `python -m benchmarks.quality --tuning`
shows the effect of a change.
"""

# A join, by the number of words that its two runs share.
OVERLAP = {1: 8.0, 2: 5.0, 3: 3.5, 4: 3.0, 5: 3.0, 6: 3.0}
SENTENCE_START = 3.0  # It needs to share none.
OPENING = 0.0  # The text's start, where the source has it with a capital.
GO_ON = 9.0  # No join: a tiny model copies on rather than jump.
NEW_LINE = 10.0
JUMP = 20.0  # Sharing none in the middle of a sentence.

# What makes a join safer than its overlap says, or less safe.
RARE_OVERLAP = -0.2  # For each nat of its first word's surprise: `of the` goes with anything.
AT_PAUSE = -2.2  # It ends with a comma or the like.
SAME_CLAUSE = -3.0  # Both runs have punctuation just before it.
NEARBY = -1.2  # The runs are from the same part of the text.
OTHER_VOICE = 2.5  # One is from speech and the other from narration.

# A word.
RARITY = 0.15  # For each nat of its surprise. More reads smoother, but says the same things.
HEADING = 4.0  # In capitals, a number with a full stop, or asterisks.

# A draft.
REPEAT = 4.0  # Three words that the text has said already.
UNMATCHED = 15.0  # A quote or bracket that will have to be mended.
UNFINISHED = 30.0
COPY = 100.0

NOISE = 4.0  # The most that chance adds to a run, so that the cheapest do not always win.

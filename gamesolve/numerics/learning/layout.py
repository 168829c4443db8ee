"""Where the kernels find what a learner knows. Codes are plain integers, as Numba wants them.

`state[field, row, action]` has a row per player. A swap learner has, after those, a row for each
of its actions. `dials[row, dial]` holds a row's settings and counters.
"""

# Fields
PLAY = 0  # the strategy for the coming round
VALUE = 1  # what each action would have earned in this round
SCORE = 2  # summed values, or summed regrets
PRIOR = 3  # the logarithm of the initial weights
TOTAL = 4  # the weighted sum of the strategies played
LAST = 5  # the strategy of the latest round
SEEN = 6  # what the others respond to
SPARE = 7  # scratch; the chances of exp3; the regrets of a single oracle over all windows
FIELDS = 8

# Dials
RULE = 0
RATE = 1  # in round t the learning rate is RATE / t**DECAY
DECAY = 2
OPTIMISM = 3  # how many extra times the latest values count
CLIP = 4  # in round t no value counts as more than CLIP * sqrt(t) below the best
PATIENCE = 5  # a new action must lead by PATIENCE * sqrt(rounds in the window)
ADVISERS = 6  # the first row of a swap learner's advisers; 0 for any other learner
AGE = 7  # rounds in the window, or an adviser's sum of squared shares
MEMBERS = 8  # the size of the effective set
DIALS = 9

# Rules
HEDGE = 0
REPLICATOR = 1
LOGIT = 2
MATCHING = 3
MATCHING_PLUS = 4
LEADER = 5
PERTURBED_LEADER = 6
EXP3 = 7
SINGLE_ORACLE = 8

"""The paper's network: 28 inputs, 16 ReLU units, and a softmax over wait and send.

Its weights are one array, so that Adam is one loop. Row i < INPUTS leads from input i to the hidden
units, and the named rows follow.
"""

import math

import numpy as np

from scop_lab.arrays import Floats, Ints
from scop_lab.model.world import INPUTS, NUMBERS

HIDDEN = 16
HIDDEN_BIAS, TO_WAIT, TO_SEND, OUTPUT_BIAS = range(INPUTS, INPUTS + 4)  # the last uses two cells
SHAPE = (INPUTS + 4, HIDDEN)
ONES = 4


def initial_weights(generator: "np.random.Generator") -> Floats:
    """As PyTorch draws them: uniform within ±1/√(the layer's inputs)."""
    weights = generator.uniform(-1, 1, SHAPE)
    weights[:TO_WAIT] /= math.sqrt(INPUTS)
    weights[TO_WAIT:] /= math.sqrt(HIDDEN)
    weights[OUTPUT_BIAS, 2:] = 0
    return weights


def send_chances(weights: Floats, inputs: Floats) -> Floats:
    """For any array of dense inputs, with NumPy alone."""
    hidden = np.maximum(inputs @ weights[:INPUTS] + weights[HIDDEN_BIAS], 0)
    lead = hidden @ (weights[TO_SEND] - weights[TO_WAIT])
    return sigmoid(lead + weights[OUTPUT_BIAS, 1] - weights[OUTPUT_BIAS, 0])


def sigmoid(lead: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(np.minimum(-lead, 700.0)))
    return chance


# The trainer's two passes are loops over the nine inputs that are not 0, to be compiled.


def forward(weights: Floats, numbers: Floats, ones: Ints, hidden: Floats) -> float:
    """The chance of sending. `hidden` is filled in, for `add_gradient`."""
    lead = weights[OUTPUT_BIAS, 1] - weights[OUTPUT_BIAS, 0]
    for unit in range(HIDDEN):
        total = weights[HIDDEN_BIAS, unit]
        for at in range(NUMBERS):
            total += numbers[at] * weights[at, unit]
        for at in range(ONES):
            total += weights[ones[at], unit]
        hidden[unit] = max(total, 0.0)
    for unit in range(HIDDEN):
        lead += hidden[unit] * (weights[TO_SEND, unit] - weights[TO_WAIT, unit])
    return float(sigmoid(lead))


def add_gradient(
    gradient: Floats, weights: Floats, numbers: Floats, ones: Ints, hidden: Floats, push: float
) -> None:
    """Add A · ∇ log π(a), where push = A · (a - π(send)), and a is 1 for send."""
    gradient[OUTPUT_BIAS, 0] -= push
    gradient[OUTPUT_BIAS, 1] += push
    for unit in range(HIDDEN):
        gradient[TO_WAIT, unit] -= push * hidden[unit]
        gradient[TO_SEND, unit] += push * hidden[unit]
        back = push * (weights[TO_SEND, unit] - weights[TO_WAIT, unit]) * (hidden[unit] > 0)
        gradient[HIDDEN_BIAS, unit] += back
        for at in range(NUMBERS):
            gradient[at, unit] += back * numbers[at]
        for at in range(ONES):
            gradient[ones[at], unit] += back

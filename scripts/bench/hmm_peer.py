"""Times pomegranate on penink's job: Viterbi and posteriors of two states.

Prints the CPU milliseconds of the two decodings alone, without start-up,
reading or writing.
"""
import sys
import time

import numpy
from pomegranate import DiscreteDistribution, HiddenMarkovModel

LEVELS = 16


def main(path: str) -> None:
    ink = numpy.loadtxt(path, usecols=4)
    levels = numpy.minimum(ink * LEVELS, LEVELS - 1).astype(int).tolist()
    rising = [(2 * level + 1) / LEVELS**2 for level in range(LEVELS)]
    outputs = [DiscreteDistribution(dict(enumerate(shares)))
               for shares in (rising[::-1], rising)]
    model = HiddenMarkovModel.from_matrix(
        [[0.97, 0.03], [0.03, 0.97]], outputs, [0.98, 0.02])
    start = time.process_time()
    model.viterbi(levels)
    model.predict_proba(levels)
    print(round(1000 * (time.process_time() - start)))


if __name__ == "__main__":
    main(sys.argv[1])

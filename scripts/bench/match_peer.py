"""Times aeon's DTW on the records of two .pen files, and checks sigmatch's distances against it.

Usage: match_peer.py A B DISTANCES. Prints the seconds of the matching alone, after aeon has been loaded
and compiled, and the greatest relative difference.
"""
import sys
import time

import numpy as np
from aeon.distances import dtw_distance, dtw_pairwise_distance
from numpy.typing import NDArray


def read_curves(path: str) -> list[NDArray[np.float64]]:
    """x and y of each record, whose columns start with t x y."""
    with open(path) as stream:
        records = stream.read().split("#end\n")[:-1]
    return [np.loadtxt(record.splitlines(), usecols=(1, 2)).T.copy() for record in records]


def match(a: list[NDArray[np.float64]], b: list[NDArray[np.float64]]) -> NDArray[np.float64]:
    if len(a) == len(b) == 1:
        return np.array([dtw_distance(a[0], b[0])])
    return np.asarray(dtw_pairwise_distance(a, b)).ravel()


def main() -> None:
    a, b = read_curves(sys.argv[1]), read_curves(sys.argv[2])
    short = [curve[:, :10 + i].copy() for i, curve in enumerate(a[:2])]
    match(short, short)
    start = time.process_time()
    expected = match(a, b)
    seconds = time.process_time() - start
    found = np.loadtxt(sys.argv[3], delimiter="\t", usecols=2, comments=None)
    print(seconds, np.max(np.abs(found - expected) / np.maximum(expected, 1e-300)))


if __name__ == "__main__":
    main()

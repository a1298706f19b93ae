"""Times a usual DTW verifier built on SciPy and aeon: eleven channels of motion, matched with each reference.

Usage: verify_peer.py REFERENCES QUESTIONED. Prints the CPU seconds for the features and the matching of all
the questioned records, after they have been read and aeon has been compiled.
"""
import sys
import time

import numpy as np
from aeon.distances import dtw_pairwise_distance
from numpy.typing import NDArray
from scipy.signal import butter, filtfilt

from match_peer import read_curves

LOW_PASS = butter(3, 0.3)


def motion(curve: NDArray[np.float64]) -> NDArray[np.float64]:
    vx, vy = np.gradient(filtfilt(*LOW_PASS, curve), axis=1)
    speed, direction = np.hypot(vx, vy), np.arctan2(vy, vx)
    along, turn = np.gradient(speed), np.abs(np.gradient(np.unwrap(direction)))
    across = speed * turn
    channels = np.array([vx, vy, speed, direction, np.cos(direction), np.sin(direction), along, turn, across,
                         np.hypot(along, across), np.log((speed + 0.05) / (turn + 0.05))])
    return np.asarray((channels - channels.mean(axis=1, keepdims=True)) / channels.std(axis=1, keepdims=True))


def main() -> None:
    references = [motion(curve) for curve in read_curves(sys.argv[1])]
    questioned = read_curves(sys.argv[2])
    dtw_pairwise_distance([motion(curve) for curve in questioned[:2]], references)
    start = time.process_time()
    dtw_pairwise_distance([motion(curve) for curve in questioned], references)
    print(time.process_time() - start)


if __name__ == "__main__":
    main()

"""CPU time of the peers of pentrace and the shape method, less start-up.

The peers binarise and thin, but do not follow strokes.
"""
import sys
import time
from typing import Any, Callable

import cv2
import numpy
from skimage.morphology import skeletonize

POINTS = 256


def binarise(path: str) -> Any:
    grey = cv2.imread(path, cv2.IMREAD_GRAYSCALE)
    window = max(grey.shape) // 24 * 2 + 1
    return cv2.adaptiveThreshold(grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C,
                                 cv2.THRESH_BINARY_INV, window, 15)


def report(label: str, job: Callable[[Any], Any], items: list[Any]) -> None:
    start = time.process_time()
    for item in items:
        job(item)
    each = 1000 * (time.process_time() - start) / len(items)
    print(f"  {label:<50} {each:9.2f} ms")


def points_of(path: str) -> Any:
    points = numpy.argwhere(skeletonize(binarise(path) > 0))
    chosen = numpy.linspace(0, len(points) - 1, POINTS).astype(int)
    return points[chosen].reshape(-1, 1, 2).astype(numpy.float32)


def main(task: str, paths: list[str]) -> None:
    cv2.setNumThreads(1)
    if task == "trace":
        report("OpenCV threshold and thinning",
               lambda path: cv2.ximgproc.thinning(binarise(path)), paths)
        report("OpenCV threshold, scikit-image skeleton",
               lambda path: skeletonize(binarise(path) > 0), paths)
    else:
        extractor = cv2.createShapeContextDistanceExtractor()
        report("OpenCV shape contexts, one pair",
               lambda pair: extractor.computeDistance(*pair),
               [[points_of(path) for path in paths]])


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])

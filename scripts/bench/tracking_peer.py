"""Prints the CPU seconds that OpenCV's matchTemplate takes over a grey Y4M clip, and the frames searched.

Usage: tracking_peer.py CLIP.y4m CLIP.truth
The template is 48 px, cut at the first true pen-down, and is sought 40 px each way of the true tip of the
frame before. Reading is not counted.
"""
import sys
import time
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

HALF, REACH = 24, 40


def frames(path: str) -> Iterator[tuple[str, Any]]:
    with open(path, "rb") as stream:
        width, height = (int(word[1:]) for word in stream.readline().split()[1:3])
        while b"XT=" in (line := stream.readline()):
            pixels = np.frombuffer(stream.read(width * height), np.uint8).reshape(height, width)
            yield f"{float(line.split()[1][3:]):.3f}", pixels


def around(image: Any, x: float, y: float, half: int) -> Any:
    left = min(max(round(x) - half, 0), image.shape[1] - 2 * half)
    top = min(max(round(y) - half, 0), image.shape[0] - 2 * half)
    return image[top:top + 2 * half, left:left + 2 * half]


def main() -> None:
    cv2.setNumThreads(1)
    truth = {f"{t:.3f}": (x, y, pen) for t, x, y, pen in np.loadtxt(sys.argv[2])}
    template, tip, seconds, searched = None, (0.0, 0.0), 0.0, 0
    for when, image in frames(sys.argv[1]):
        if template is not None:
            start = time.process_time()
            window = around(image, *tip, HALF + REACH)
            cv2.minMaxLoc(cv2.matchTemplate(window, template, cv2.TM_CCOEFF_NORMED))
            seconds += time.process_time() - start
            searched += 1
        if when in truth:
            x, y, pen = truth[when]
            tip = x, y
            if template is None and pen:
                template = around(image, x, y, HALF).copy()
    print(seconds, searched)


main()

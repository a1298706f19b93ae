"""Prints the megabytes of a CSV file that pandas turns into rows of text in a second of CPU time."""
import os
import sys
import time

import pandas


def main(path: str) -> None:
    start = time.process_time()
    pandas.read_csv(path).to_csv(os.devnull, sep=" ", index=False)
    print(round(os.path.getsize(path) / (time.process_time() - start) / 1e6))


if __name__ == "__main__":
    main(sys.argv[1])

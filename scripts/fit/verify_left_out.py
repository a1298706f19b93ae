"""Reports the dynamics method's error rates, each tenth of the writers being scored by a fit to the rest.

The references are the writer's first signatures. scripts/eval/verify.sh gives the arguments.
"""
import argparse
import subprocess
from pathlib import Path

import numpy as np

import verify
from verify import FORGERY, GENUINE, RANDOM, Array, Trials

KIND_NAMES = ["genuine", "forgery", "random"]


def print_rates(trials: Trials, scores: Array, chosen: Array) -> None:
    lines = [f"{scores[i]:.4f}\t{trials.writer[i]}\t{KIND_NAMES[trials.kind[i]]}\n"
             for i in np.flatnonzero(chosen)]
    rates = subprocess.run(["sigeval", "--scores"], input="".join(lines), stdout=subprocess.PIPE, text=True,
                           check=True).stdout
    print(*(line for line in rates.splitlines() if "threshold" not in line and "_at_" not in line), sep="\n")


def margins(trials: Trials, scores: Array) -> Array:
    """The scores less each level's threshold, which is also set without the writer."""
    limits = {name: verify.thresholds(trials, scores, trials.writer != name) for name in set(trials.writer)}
    return np.asarray(scores[:, None] - np.array([limits[name] for name in trials.writer]))


def print_levels(trials: Trials, margin: Array, chosen: Array) -> None:
    for level, name in enumerate(["low", "normal", "high"]):
        genuine, skilled, random = (100 * np.mean(margin[chosen & (trials.kind == kind), level] <= 0)
                                    for kind in [GENUINE, FORGERY, RANDOM])
        print(f"level {name}: accepts {skilled:.2f}% of skilled and {random:.3f}% of random forgeries, "
              f"rejects {100 - genuine:.2f}% of genuine")


def print_identification(trials: Trials, scores: Array, chosen: Array) -> None:
    own = np.flatnonzero(chosen & (trials.kind == GENUINE))
    strangers = chosen & (trials.kind == RANDOM)
    right = sum(scores[i] < scores[strangers & (trials.file == trials.file[i])].min() for i in own)
    print(f"identification: {right} of {len(own)} first choices are right")


def report(trials: Trials, with_pressure: bool, count: int, every_stranger: bool) -> None:
    signs = verify.term_signs(count, with_pressure)
    scores = verify.score_left_out(trials, signs)
    margin = margins(trials, scores)
    for source in dict.fromkeys(trials.source):
        names = " against ".join(Path(manifest).parent.name for manifest in source.split(","))
        title = f"{names.replace('-pressure', '')}{' with pressure' * with_pressure}, {count} references"
        first = (trials.source == source) & (trials.draw == 0)
        print(f"== {title}", flush=True)
        print_rates(trials, scores, first if every_stranger else first & (trials.kind != RANDOM))
        print_levels(trials, margin, first)
        if every_stranger:
            print_identification(trials, scores, first)
            print(f"== {title}, also enrolled from other runs of signatures", flush=True)
            print_rates(trials, scores, (trials.source == source) & (trials.kind != RANDOM))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+", help="manifests, as for verify.py")
    parser.add_argument("--references", type=int, default=5)
    parser.add_argument("--pressure", action="store_true", help="report with pressure too")
    parser.add_argument("--strangers", action="store_true", help="try every random forgery")
    arguments = parser.parse_args()
    trials = verify.collect(arguments.sources, arguments.references, arguments.strangers)
    for with_pressure in [False, True][:1 + arguments.pressure]:
        report(trials, with_pressure, arguments.references, arguments.strangers)


if __name__ == "__main__":
    main()

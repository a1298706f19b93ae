"""Prints the fusions of the dynamics method as C. The terms come from `sigverify --explain`.

Thresholds are set on scores by fits that leave the scored writer out. verify.sh gives the arguments.
"""
import argparse
import random
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

GENUINE, FORGERY, RANDOM = range(3)
KIND_WEIGHTS = [1, 1, 0.1]
COUNTS = [1, 2, 3, 5, 8]
LEVEL_RATES = [0.1, 0.03, 0.005]
CAUTION = 2 / 3  # so few writers give uncertain rates, and the levels are promises
RIDGE = 1.5e-3
LENIENCY_QUANTILE = 0.95
STRANGERS = 6

# The layout of the terms: see contrast.h and motion.h.
GAPS = 15
PRESSURE_GAPS = [13, 14]
TRAIT_SIGNS = [1, 1, -1, -1]
TERMS = 2 * GAPS + len(TRAIT_SIGNS)
UNUSABLE_SCORE = 1000


@dataclass
class Writer:
    name: str
    genuine: list[str]
    forgeries: list[str]


@dataclass
class Trials:
    """One row for each questioned signature. Draw 0 has the writer's first references."""
    terms: Array
    usable: Array
    kind: Array
    draw: Array
    writer: Array
    source: Array
    file: Array


def read_manifest(path: str) -> list[Writer]:
    writers: dict[str, Writer] = {}
    for line in Path(path).read_text().splitlines():
        file, name, kind = line.split("\t")
        writer = writers.setdefault(name, Writer(name, [], []))
        (writer.genuine if kind == "genuine" else writer.forgeries).append(file)
    return list(writers.values())


def draws(writer: Writer, count: int) -> Iterator[list[str]]:
    """Runs of consecutive signatures, as an enrolment takes place in one sitting."""
    total = len(writer.genuine)
    starts = [0, 10 - count, 10, 20 - count] if total >= 20 else [0, total - count]
    for start in starts if writer.forgeries else starts[:1]:
        if total > count:
            yield writer.genuine[start:start + count]


def measure(references: list[str], questioned: list[str]) -> list[list[float] | None]:
    """The terms of each questioned signature; None where it is unusable."""
    with tempfile.TemporaryDirectory() as folder:
        template, explanation = f"{folder}/writer.sig", Path(folder, "explanation.pen")
        if subprocess.run(["sigenroll", "--keep-all", "-o", template, *references],
                          stderr=subprocess.DEVNULL).returncode:
            return [None] * len(questioned)
        verdicts = subprocess.run(["sigverify", "--allow-copies", "--explain", explanation, template,
                                   *questioned], stdout=subprocess.PIPE, text=True).stdout.splitlines()
        terms = iter(explanation.read_text().split("\n#terms ")[1:])
    return [None if verdict.split("\t")[1] == "unusable"
            else [float(term) for term in next(terms).partition("\n")[0].split()] for verdict in verdicts]


def collect(sources: list[str], count: int, every_stranger: bool = False) -> Trials:
    """A source is a manifest, or two with a comma: one for the references, one for the questioned.

    With every_stranger, the first draw meets all the other writers' signatures, not just a few.
    """
    rows = []
    chance = random.Random(count)
    for source in sources:
        manifests = source.split(",")
        enrolled, writers = read_manifest(manifests[0]), read_manifest(manifests[-1])
        for owner, writer in zip(enrolled, writers):
            others = [file for other in writers if other is not writer for file in other.genuine]
            for draw, references in enumerate(draws(owner, count)):
                taken = {Path(file).name for file in references}
                few = chance.sample(others, STRANGERS)
                groups = [[file for file in writer.genuine if Path(file).name not in taken],
                          writer.forgeries, others if every_stranger and draw == 0 else few]
                labelled = [(file, kind) for kind, group in enumerate(groups) for file in group]
                measured = measure(references, [file for file, _ in labelled])
                rows += [(terms or [0.0] * TERMS, bool(terms), kind, draw, writer.name, source, file)
                         for terms, (file, kind) in zip(measured, labelled)]
    return Trials(*(np.array(column) for column in zip(*rows)))


def trial_weights(trials: Trials) -> Array:
    """Each writer counts alike, but for those whom nobody forged; and each kind as KIND_WEIGHTS says."""
    weights = np.zeros(len(trials.kind))
    for name in np.unique(trials.writer):
        own = (trials.writer == name) & trials.usable
        share = 1 if np.any(own & (trials.kind == FORGERY)) else 0.2
        for kind in np.unique(trials.kind[own]):
            weights[own & (trials.kind == kind)] = share / np.sum(own & (trials.kind == kind))
    for kind, weight in enumerate(KIND_WEIGHTS):
        weights[trials.kind == kind] *= weight / weights[trials.kind == kind].sum()
    return np.asarray(weights / weights.sum())


def term_signs(count: int, with_pressure: bool) -> Array:
    """The side of zero that each weight must keep to; 0 for an unused term."""
    gaps = np.ones(GAPS)
    gaps[PRESSURE_GAPS] = with_pressure
    return np.concatenate([gaps, -gaps * (count > 1), TRAIT_SIGNS])


def regress(terms: Array, forged: Array, weights: Array, signs: Array) -> Array:
    """Ridge logistic regression by projected Newton steps. Returns the weights, then the bias."""
    mean, deviation = terms.mean(axis=0), terms.std(axis=0) + 1e-6
    design = np.column_stack([(terms - mean) / deviation * signs, np.ones(len(terms))])
    ridge = np.append(np.full(len(signs), RIDGE), 0)
    fitted = np.zeros(len(ridge))
    for _ in range(50):
        odds = 1 / (1 + np.exp(-np.clip(design @ fitted, -30, 30)))
        slope = design.T @ (weights * (odds - forged)) + ridge * fitted
        free = (fitted > 0) | (slope < 0) | (ridge == 0)
        moving = design[:, free]
        curvature = (moving.T * (weights * odds * (1 - odds))) @ moving + np.diag(ridge[free])
        before = fitted.copy()
        fitted[free] -= np.linalg.solve(curvature, slope[free])
        fitted[:-1] = np.maximum(fitted[:-1], 0)
        if np.abs(fitted - before).max() < 1e-4:
            break
    plain = fitted[:-1] * signs / deviation
    return np.append(plain, fitted[-1] - plain @ mean)


def fuse(terms: Array, fusion: Array, most_leniency: float) -> Array:
    """As in dynamics.c."""
    excess = np.maximum(leniency(terms, fusion) - most_leniency, 0)
    return np.asarray(terms @ fusion[:-1] + fusion[-1] + excess)


def leniency(terms: Array, fusion: Array) -> Array:
    return np.asarray(-terms[:, GAPS:2 * GAPS] @ fusion[GAPS:2 * GAPS])


def fit_rows(trials: Trials, rows: Array, weights: Array, signs: Array) -> tuple[Array, float]:
    fusion = regress(trials.terms[rows], trials.kind[rows] != GENUINE, weights[rows], signs)
    return fusion, float(np.quantile(leniency(trials.terms[rows], fusion), LENIENCY_QUANTILE))


def score_left_out(trials: Trials, weights: Array, signs: Array) -> Array:
    """Each trial's score by a fusion that was fitted without its writer."""
    scores = np.zeros(len(weights))
    for name in np.unique(trials.writer):
        own = trials.writer == name
        scores[own] = fuse(trials.terms[own], *fit_rows(trials, ~own & trials.usable, weights, signs))
    return np.where(trials.usable, scores, UNUSABLE_SCORE)


def thresholds(trials: Trials, scores: Array, rows: Array) -> list[float]:
    """For each level, the strictest that any source asks for."""
    forged = rows & (trials.kind == FORGERY) & trials.usable
    sets = [scores[forged & (trials.source == source)] for source in np.unique(trials.source[forged])]
    return [min(float(np.quantile(forgeries, CAUTION * rate)) for forgeries in sets) for rate in LEVEL_RATES]


def as_c(numbers: Iterable[float]) -> str:
    return ", ".join(f"{round(number, 3) + 0:g}" for number in numbers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fine", nargs="+", required=True, help="manifests of tablet data with pressure")
    parser.add_argument("--coarse", nargs="+", required=True, help="manifests of camera or low-rate data")
    arguments = parser.parse_args()
    print("/* Made by `make fit-verify` from SVC2004 (Yeung et al., HKUST) and SigComp2009\n"
          " * (Blankers et al., Netherlands Forensic Institute). */\nstatic const fusion fusions[] = {")
    for count in COUNTS:
        fine, coarse = collect(arguments.fine, count), collect(arguments.coarse, count)
        for capture, trials in [("FINE", fine), ("PRESSURE", fine), ("COARSE", coarse)]:
            weights, signs = trial_weights(trials), term_signs(count, capture == "PRESSURE")
            fusion, most_leniency = fit_rows(trials, trials.usable, weights, signs)
            scores = score_left_out(trials, weights, signs)
            limits = thresholds(trials, scores, trials.usable)
            print(f"{{{capture}, {count}, {{{as_c(limits)}}}, {as_c([most_leniency, fusion[-1]])},\n"
                  f"{{{as_c(fusion[:-1])}}}}},")
    print("};")


if __name__ == "__main__":
    main()

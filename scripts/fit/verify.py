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
COUNTS = [1, 2, 3, 5, 8]
LEVEL_RATES = [0.1, 0.03, 0.005]
CAUTION = 2 / 3  # so few writers give uncertain rates, and the levels are promises
RIDGES = {FORGERY: 1.5e-3, RANDOM: 2e-4}
STRANGER_BIAS = 2  # letting a stranger in is the worse mistake
LENIENCY_QUANTILE = 0.95
STRANGERS = 10
FOLDS = 10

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
    fitted: Array  # whether a fit may use the row
    file: Array


@dataclass
class Regression:
    weights: Array
    bias: float
    most_leniency: float = np.inf

    def leniency(self, terms: Array) -> Array:
        return np.asarray(-terms[:, GAPS:2 * GAPS] @ self.weights[GAPS:2 * GAPS])

    def log_odds(self, terms: Array) -> Array:
        """As in dynamics.c."""
        excess = np.maximum(self.leniency(terms) - self.most_leniency, 0)
        return np.asarray(terms @ self.weights + self.bias + excess)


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
                rows += [(terms or [0.0] * TERMS, bool(terms), kind, draw, writer.name, source,
                          bool(terms) and (kind != RANDOM or file in few), file)
                         for terms, (file, kind) in zip(measured, labelled)]
    return Trials(*(np.array(column) for column in zip(*rows)))


def trial_weights(trials: Trials, rival: int) -> Array:
    """The genuine signatures weigh as much as the rivals. Within each, the writers count alike,
    but against forgers those whom nobody forged count for little."""
    weights = np.zeros(len(trials.kind))
    for name in np.unique(trials.writer):
        own = (trials.writer == name) & trials.fitted
        share = 1 if np.any(own & (trials.kind == rival)) else 0.2
        for kind in [GENUINE, rival]:
            weights[own & (trials.kind == kind)] = share / max(np.sum(own & (trials.kind == kind)), 1)
    for kind in [GENUINE, rival]:
        weights[trials.kind == kind] /= 2 * weights[trials.kind == kind].sum()
    return weights


def term_signs(count: int, with_pressure: bool) -> Array:
    """The side of zero that each weight must keep to; 0 for an unused term."""
    gaps = np.ones(GAPS)
    gaps[PRESSURE_GAPS] = with_pressure
    return np.concatenate([gaps, -gaps * (count > 1), TRAIT_SIGNS])


def regress(terms: Array, forged: Array, weights: Array, signs: Array, strength: float) -> Regression:
    """Ridge logistic regression by projected Newton steps."""
    mean, deviation = terms.mean(axis=0), terms.std(axis=0) + 1e-6
    design = np.column_stack([(terms - mean) / deviation * signs, np.ones(len(terms))])
    ridge = np.append(np.full(len(signs), strength), 0)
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
    regression = Regression(plain, fitted[-1] - plain @ mean)
    regression.most_leniency = float(np.quantile(regression.leniency(terms), LENIENCY_QUANTILE))
    return regression


def fit(trials: Trials, rival: int, weights: Array, signs: Array) -> Regression:
    """A stranger may be slower or quicker than the writer, so the traits count only against forgers."""
    rows = weights > 0
    if rival == RANDOM:
        signs = signs * (np.arange(TERMS) < 2 * GAPS)
    regression = regress(trials.terms[rows], trials.kind[rows] == rival, weights[rows], signs, RIDGES[rival])
    regression.bias += STRANGER_BIAS * (rival == RANDOM)
    return regression


def score_left_out(trials: Trials, signs: Array) -> Array:
    """Each trial's score by regressions that were fitted without its claimed writer."""
    scores = np.full(len(trials.kind), -np.inf)
    folds = np.unique(trials.writer, return_inverse=True)[1] % FOLDS
    for rival in RIDGES:
        weights = trial_weights(trials, rival)
        for fold in range(FOLDS):
            own = folds == fold
            odds = fit(trials, rival, weights * ~own, signs).log_odds(trials.terms[own])
            scores[own] = np.logaddexp(scores[own], odds)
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
            signs = term_signs(count, capture == "PRESSURE")
            limits = thresholds(trials, score_left_out(trials, signs), trials.usable)
            print(f"{{{capture}, {count}, {{{as_c(limits)}}},")
            for rival in RIDGES:
                found = fit(trials, rival, trial_weights(trials, rival), signs)
                print(f"{{{as_c([found.most_leniency, found.bias])}, {{{as_c(found.weights)}}}}},")
            print("},")
    print("};")


if __name__ == "__main__":
    main()

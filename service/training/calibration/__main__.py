"""`make calibrate CASES="…"`: writes fitted.json, and reports scores on folds that the fit left out."""

import argparse
import hashlib
import json
import os
import statistics
from collections import defaultdict
from pathlib import Path

from bytetell.detector.model import FITTED_PATH, MODEL_PATH, mapped_arrays
from training.calibration import posterior, unknown
from training.calibration.cases import FOLDS, Answer, Case, load
from training.calibration.evidence import gather
from training.calibration.generated import generated_cases, misread_twins
from training.calibration.start import starting_values
from training.calibration.sweep import Sweep, answers

_SURE = 0.95


def _row(name: str, found: list[Answer]) -> str:
    sure = [each for each in found if each.confidence >= _SURE]
    bins = defaultdict(list)
    for each in found:
        bins[min(int(each.confidence * 10), 9)].append(each.is_right - each.confidence)
    error = sum(abs(sum(gaps)) for gaps in bins.values()) / len(found)
    right, wrong = statistics.fmean(each.is_right for each in found), sum(not each.is_right for each in sure)
    return f"| {name} | {len(found):,} | {right:.2%} | {error:.3f} | {len(sure) / len(found):.1%} | {wrong} |"


def _report(title: str, found: list[tuple[Case, Answer]]) -> None:
    print(f"\n{title}\n\n| Set | Cases | Right | Calibration error | At {_SURE} or more | Wrong there |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in sorted({case.set for case, _ in found}):
        print(_row(name, [each for case, each in found if case.set == name]), flush=True)


def _rounded(text: str) -> float:
    return float(f"{float(text):.4g}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sets", nargs="+", type=Path, help="JSON Lines in gzip, with `encoding` or with `text`"
    )
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument(
        "--no-sweep", action="store_true", help="fit only the posterior: minutes in place of tens"
    )
    parser.add_argument("--no-folds", action="store_true", help="skip the report on left-out folds")
    arguments = parser.parse_args()
    cases = [case for path in arguments.sets for case in load(path)]
    only_scored = list(misread_twins(cases))
    cases += generated_cases(cases)
    start = starting_values(round(len(mapped_arrays()["shape_costs"]) ** (1 / 3)))

    evidence = gather(cases, start)
    smooth = unknown.fit(cases, posterior.fit(evidence, start))
    sweep = None if arguments.no_sweep else Sweep(cases, smooth, arguments.jobs)
    fitted = sweep.improve(smooth, None) if sweep else smooth
    checksums = {
        f"{path.parent.name}/{path.name}": hashlib.sha256(path.read_bytes()).hexdigest()
        for path in [MODEL_PATH, *arguments.sets]
    }
    written = json.loads(json.dumps(fitted), parse_float=_rounded) | {"fitted_on": checksums}
    FITTED_PATH.write_text(json.dumps(written, indent=1) + "\n")
    if arguments.no_folds:
        return

    left_out: list[tuple[Case, Answer]] = []
    for fold in range(FOLDS):
        without = posterior.fit([each for each in evidence if each.case.fold != fold], start)
        without = unknown.fit([case for case in cases if case.fold != fold], without)
        own = [case for case in cases + only_scored if case.fold == fold]
        left_out += zip(own, answers(own, sweep.improve(without, fold) if sweep else without), strict=True)
    _report(
        f"Each case by a fit on the other {FOLDS - 1} folds. Conversions must pass `fail_on=damage`.",
        left_out,
    )


if __name__ == "__main__":
    main()

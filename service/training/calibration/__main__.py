"""`make calibrate CASES="…"`: writes fitted.json, and reports scores by fits that left each case out."""

import argparse
import hashlib
import json
import statistics
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from bytetell.detector.model import FITTED_PATH, MODEL_PATH, install
from training.calibration.cases import FOLDS, GATE, Answer, Case, answer, load
from training.calibration.fit import START, Numbers, as_fitted, examples_of, fit, knowledge_of
from training.calibration.generated import generated_cases

_CASES: list[Case] = []


def _fitted(fold: int | None) -> Numbers:
    """On all cases but those of this fold."""
    install(knowledge_of(START))
    examples = examples_of(case for case in _CASES if case.fold != fold)
    return fit(examples, lambda progress: print(f"Without fold {fold}: {progress}", flush=True))


def _row(name: str, found: list[Answer]) -> str:
    bins = defaultdict(list)
    for each in found:
        bins[min(int(each.confidence * 10), 9)].append(each.is_right - each.confidence)
    error = sum(abs(sum(gaps)) for gaps in bins.values()) / len(found)
    right = statistics.fmean(each.is_right for each in found)
    sure = sum(each.confidence >= GATE and not each.is_right for each in found)
    passed = [each.is_right_unattended for each in found]
    unattended = f"{passed.count(True) / len(found):.1%} | {passed.count(False)}"
    return f"| {name} | {len(found):,} | {right:.2%} | {error:.3f} | {sure} | {unattended} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path, help="JSON Lines in gzip, with `encoding` or `text`")
    parser.add_argument("--no-folds", action="store_true", help="skip the report, which takes four more fits")
    parser.add_argument("--only-folds", action="store_true", help="report, and leave fitted.json as it is")
    arguments = parser.parse_args()
    labelled = [case for path in arguments.sets for case in load(path)]
    folds = [*[None] * (not arguments.only_folds), *range(0 if arguments.no_folds else FOLDS)]
    # Encodings are compared by identity, so the workers take the cases with them as they fork.
    _CASES[:] = labelled + generated_cases(labelled)
    with ProcessPoolExecutor(mp_context=get_context("fork")) as pool:
        fits = dict(zip(folds, pool.map(_fitted, folds), strict=True))
    if None in fits:
        paths = [MODEL_PATH, *arguments.sets]
        checksums = {
            f"{path.parent.name}/{path.name}": hashlib.sha256(path.read_bytes()).hexdigest() for path in paths
        }
        FITTED_PATH.write_text(
            json.dumps(as_fitted(fits.pop(None)) | {"fitted_on": checksums}, indent=1) + "\n"
        )

    by_set = defaultdict(list)
    for fold, values in fits.items():
        install(knowledge_of(values))
        for case in labelled:
            if case.fold == fold:
                by_set[case.set].append(answer(case))
    if by_set:
        print(f"\n| Set | Cases | Right | Calibration error | Wrong at {GATE} | Unattended: right | Wrong |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        print("\n".join(_row(name, found) for name, found in sorted(by_set.items())))


if __name__ == "__main__":
    main()

"""Compares bytetell with other detectors, and prints the results as Markdown.

make bench
make bench CASES="cases/*.jsonl.gz --plot docs/calibration.svg"
make bench CASES="cases --with chardet"
"""

import argparse
import subprocess
import sys
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from statistics import fmean, median

from matplotlib import rc_context
from matplotlib.figure import Figure

from benchmarks import tables
from benchmarks.detectors import PACKAGES, detector
from benchmarks.speed import print_targets
from benchmarks.timing import ROUNDS, print_machine, print_table, seconds
from tests.cases import JUDGED_BYTES, SURE, Case, calibration_error, case_files, load

OURS, *PEERS = PACKAGES
START_UP_RUNS = 5
PLOT_BIN_EDGES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99)
PLOT_SMALLEST_BIN = 10  # the hit rate of fewer answers is mostly noise


@dataclass(frozen=True)
class Answer:
    group: str
    right: bool
    confidence: float | None
    seconds: float


Results = dict[str, list[Answer]]  # by detector


def results_of(names: list[str], cases: list[Case]) -> Results:
    """Each case at its best time. The detectors take turns, so that a busy spell slows them all."""
    samples = [case.data[: JUDGED_BYTES + 1] for case in cases]  # none pays for bytes that are not judged
    detectors = {name: detector(name) for name in names}
    guesses = {name: list(map(detect, samples)) for name, detect in detectors.items()}  # this warms them up
    rounds = [
        {name: [seconds(detect, sample) for sample in samples] for name, detect in detectors.items()}
        for _ in range(ROUNDS)
    ]
    return {
        name: [
            Answer(case.group, case.accepts(codec), confidence, min(times[name][index] for times in rounds))
            for index, (case, (codec, confidence)) in enumerate(zip(cases, guesses[name], strict=True))
        ]
        for name in names
    }


def mean_seconds(results: Results) -> dict[str, float]:
    return {name: fmean(answer.seconds for answer in answers) for name, answers in results.items()}


def hit_rate(answers: list[Answer]) -> float:
    return fmean(answer.right for answer in answers)


def confidence_cells(answers: list[Answer]) -> list[str]:
    if answers[0].confidence is None:
        return ["–"] * 3
    sure = [answer for answer in answers if answer.confidence >= SURE]
    error = calibration_error([(answer.confidence, answer.right) for answer in answers])
    return [f"{error:.3f}", f"{len(sure) / len(answers):.1%}", f"{hit_rate(sure):.2%}" if sure else "–"]


def print_set(title: str, results: Results) -> None:
    times = mean_seconds(results)
    header = ["Detector", "Right", "Calibration error", f"At {SURE} or more", "Of those, right", "Mean µs"]
    rows = [
        [
            name,
            f"{hit_rate(answers):.2%}",
            *confidence_cells(answers),
            f"{times[name] * 1e6:,.1f}",
            f"{times[name] / times[OURS]:.2f}×",
        ]
        for name, answers in results.items()
    ]
    print_table(f"{title} ({len(results[OURS]):,} cases)", [*header, f"Time against {OURS}"], rows)


def print_peer_wins(sets: dict[str, Results]) -> None:
    rows = []
    for title, results in sets.items():
        for group in sorted({answer.group for answer in results[OURS]}):
            right = {
                name: [a.right for a in answers if a.group == group] for name, answers in results.items()
            }
            best = max(right, key=lambda name: sum(right[name]))
            if sum(right[best]) > sum(right[OURS]):
                counts = len(right[OURS]), sum(right[OURS]), sum(right[best])
                rows.append([f"{title}: {group}", *map(str, counts), best])
    if rows:
        print_table("Where a peer wins", ["Group", "Cases", f"{OURS} right", "Peer right", "Peer"], rows)
    else:
        print("\nNo peer is right more often in any group.")


def print_start_up(names: list[str]) -> None:
    rows = []
    for name in names:
        command = [sys.executable, "-m", "benchmarks.detectors", name]
        runs = [map(float, subprocess.check_output(command).split()) for _ in range(START_UP_RUNS)]
        import_seconds, import_memory, load_seconds, load_memory = map(median, zip(*runs, strict=True))
        figures = import_seconds * 1000, import_memory, load_seconds * 1000, load_memory
        rows.append([f"{name} {version(PACKAGES[name][1])}", *(f"{figure:.0f}" for figure in figures)])
    header = ["Detector", "Import, ms", "Import, MB", "Model and first guess, ms", "Model, MB"]
    print_table(f"Start-up (median of {START_UP_RUNS} new processes)", header, rows)


def calibration_points(answers: list[Answer]) -> list[tuple[float, float, int]]:
    """Mean confidence, hit rate and size of each bin."""
    bins = defaultdict(list)
    for answer in answers:
        if answer.confidence is not None:
            bins[bisect_right(PLOT_BIN_EDGES, answer.confidence)].append(answer)
    return sorted(
        (fmean(answer.confidence for answer in members), hit_rate(members), len(members))
        for members in bins.values()
        if len(members) >= PLOT_SMALLEST_BIN
    )


def plot_calibration(sets: dict[str, Results], path: Path) -> None:
    figure = Figure(figsize=(6.4, 5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], "--", color="grey", linewidth=1, label="a true probability")
    for name in next(iter(sets.values())):
        answers = [answer for results in sets.values() for answer in results[name]]
        if points := calibration_points(answers):
            confidences, rates, sizes = zip(*points, strict=True)
            [line] = axes.plot(confidences, rates, linewidth=2.5 if name == OURS else 1.2, label=name)
            areas = [8 + 400 * size / len(answers) for size in sizes]
            axes.scatter(confidences, rates, areas, color=line.get_color(), alpha=0.7, lw=0, zorder=3)
    axes.set(xlabel="Confidence given", ylabel="Share that was right", xlim=(0, 1.04), ylim=(0, 1.05))
    axes.set_title(f"{len(answers):,} cases; a dot's area grows with its share of them", fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False)
    with rc_context({"svg.hashsalt": OURS, "svg.fonttype": "none"}):  # small, and the same on every run
        figure.savefig(path, dpi=130, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "cases", nargs="*", type=Path, help="case files or folders (default: generated tables)"
    )
    parser.add_argument("--with", dest="peers", action="append", choices=PEERS, help="only these peers")
    parser.add_argument("--plot", type=Path, help="draw confidence against hit rate in this .svg or .png")
    arguments = parser.parse_args()
    try:
        case_sets = {path.name.partition(".")[0]: load(path) for path in case_files(arguments.cases)}
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"cannot read a case file (tests/cases.py has the format): {error!r}")
    if arguments.cases and not (case_sets and all(case_sets.values())):
        parser.error("a file or folder holds no cases")

    print_machine()
    names, sets = [OURS, *(arguments.peers or PEERS)], {}
    for title, cases in (case_sets or {"Generated tables": list(tables.generate())}).items():
        sets[title] = results_of(names, cases)
        print_set(title, sets[title])
    print_peer_wins(sets)
    print_start_up(names)
    print_targets({title: mean_seconds(results) for title, results in sets.items()})
    if arguments.plot:
        plot_calibration(sets, arguments.plot)


if __name__ == "__main__":
    main()

"""Compares bytetell with other detectors, and prints the results as Markdown.

make bench
make bench CASES="cases/*.jsonl.gz --plot docs/calibration.svg"
"""

import argparse
import os
import platform
import subprocess
import sys
import time
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from statistics import fmean, median

from matplotlib import rc_context
from matplotlib.figure import Figure

from benchmarks import tables
from benchmarks.detectors import PACKAGES, Detector, detector
from tests.cases import JUDGED_BYTES, SURE, Case, calibration_error, load

OURS, *PEERS = PACKAGES
WARM_UP_CASES = 25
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


def answers_of(detect: Detector, cases: list[Case]) -> list[Answer]:
    for case in cases[:: max(1, len(cases) // WARM_UP_CASES)]:
        detect(case.data)
    answers = []
    for case in cases:
        sample = case.data[: JUDGED_BYTES + 1]  # no detector pays for bytes that are not judged
        started = time.perf_counter()
        codec, confidence = detect(sample)
        seconds = time.perf_counter() - started
        answers.append(Answer(case.group, case.accepts(codec), confidence, seconds))
    return answers


def hit_rate(answers: list[Answer]) -> float:
    return fmean(answer.right for answer in answers)


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    print(f"\n### {title}\n")
    for cells in (header, ["---"] + ["--:"] * (len(header) - 1), *rows):
        print("|", " | ".join(cells), "|", flush=True)


def confidence_cells(answers: list[Answer]) -> list[str]:
    if answers[0].confidence is None:
        return ["–"] * 3
    sure = [answer for answer in answers if answer.confidence >= SURE]
    error = calibration_error([(answer.confidence, answer.right) for answer in answers])
    return [f"{error:.3f}", f"{len(sure) / len(answers):.1%}", f"{hit_rate(sure):.2%}" if sure else "–"]


def print_set(title: str, results: Results) -> None:
    times = {name: fmean(answer.seconds for answer in answers) * 1e6 for name, answers in results.items()}
    header = ["Detector", "Right", "Calibration error", f"At {SURE} or more", "Of those, right", "Mean µs"]
    rows = [
        [
            name,
            f"{hit_rate(answers):.2%}",
            *confidence_cells(answers),
            f"{times[name]:,.0f}",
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
            best = max(PEERS, key=lambda name: sum(right[name]))
            if sum(right[best]) > sum(right[OURS]):
                counts = len(right[OURS]), sum(right[OURS]), sum(right[best])
                rows.append([f"{title}: {group}", *map(str, counts), best])
    if rows:
        print_table("Where a peer wins", ["Group", "Cases", f"{OURS} right", "Peer right", "Peer"], rows)
    else:
        print("\nNo peer is right more often in any group.")


def print_start_up() -> None:
    rows = []
    for name, (_, distribution) in PACKAGES.items():
        command = [sys.executable, "-m", "benchmarks.detectors", name]
        runs = [map(float, subprocess.check_output(command).split()) for _ in range(START_UP_RUNS)]
        import_seconds, import_memory, load_seconds, load_memory = map(median, zip(*runs, strict=True))
        figures = import_seconds * 1000, import_memory, load_seconds * 1000, load_memory
        rows.append([f"{name} {version(distribution)}", *(f"{figure:.0f}" for figure in figures)])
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
    for name in PACKAGES:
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
    parser.add_argument("cases", nargs="*", type=Path, help="case files (default: generated tables)")
    parser.add_argument("--plot", type=Path, help="draw confidence against hit rate in this .svg or .png")
    arguments = parser.parse_args()
    try:
        case_sets = {path.name.partition(".")[0]: load(path) for path in arguments.cases}
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"cannot read a case file (tests/cases.py has the format): {error!r}")
    if empty := [title for title, cases in case_sets.items() if not cases]:
        parser.error(f"no cases in {', '.join(empty)}")

    print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores")
    sets = {}
    for title, cases in (case_sets or {"Generated tables": list(tables.generate())}).items():
        sets[title] = {name: answers_of(detector(name), cases) for name in PACKAGES}
        print_set(title, sets[title])
    print_peer_wins(sets)
    print_start_up()
    if arguments.plot:
        plot_calibration(sets, arguments.plot)


if __name__ == "__main__":
    main()

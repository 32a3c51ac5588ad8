"""Each detector behind one signature. Run with a detector's name, it prints what starting that one costs."""

import importlib
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

# Gives a Python codec (None for binary) and a confidence (None where the detector has none).
Detector = Callable[[bytes], tuple[str | None, float | None]]

# By the name shown: the module to import, and the distribution that holds it.
PACKAGES = {
    "bytetell": ("bytetell", "bytetell"),
    "chardet": ("chardet", "chardet"),
    "charset-normalizer": ("charset_normalizer", "charset-normalizer"),
    "cchardet": ("cchardet", "faust-cchardet"),
    "chardetng": ("chardetng_py", "chardetng_py"),
}


def detector(name: str) -> Detector:
    detect = importlib.import_module(PACKAGES[name][0]).detect

    def ours(data):
        verdict = detect(data)
        return verdict.names and verdict.names.python, verdict.confidence

    def like_chardet(data):
        answer = detect(data)
        return answer["encoding"], answer["confidence"] or 0.0

    def chardetng(data):
        return detect(data, allow_utf8=True), None

    return {"bytetell": ours, "chardetng": chardetng}.get(name, like_chardet)


def _resident_megabytes() -> float:
    status = Path("/proc/self/status")
    return (
        int(re.search(r"VmRSS:\s*(\d+)", status.read_text())[1]) / 1024 if status.exists() else float("nan")
    )


def _print_start_up(name: str) -> None:
    """Seconds and megabytes for the import, then for the first guess, which loads any model."""
    marks = [(time.perf_counter(), _resident_megabytes())]
    detect = detector(name)
    marks.append((time.perf_counter(), _resident_megabytes()))
    detect("Заказ принят и будет отправлен завтра утром.".encode("cp1251"))
    marks.append((time.perf_counter(), _resident_megabytes()))
    print(*(marks[step + 1][measure] - marks[step][measure] for step in (0, 1) for measure in (0, 1)))


if __name__ == "__main__":
    _print_start_up(sys.argv[1])

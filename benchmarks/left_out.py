"""How sure bytetell is of a language that it lacks. Each case's id must start with its language's code."""

import sys
from itertools import groupby
from statistics import fmean

from bytetell import detect
from tests.cases import SURE, load
from tests.detector.forgetting import without_language


def language_of(case):
    return case.id[:2]


def main(paths):
    cases = sorted((case for path in paths for case in load(path)), key=language_of)
    answers = []
    for language, own in groupby(cases, language_of):
        with without_language(language):
            for case in own:
                verdict = detect(case.data)
                answers.append((verdict.confidence, case.accepts(verdict.names and verdict.names.python)))
    wrong = [confidence for confidence, right in answers if not right]
    print(f"Cases: {len(answers):,}. Still right: {1 - len(wrong) / len(answers):.1%}.")
    print(f"The wrong ones have a mean confidence of {fmean(wrong):.2f}.")
    print(f"Wrong at {SURE} or more: {sum(c >= SURE for c in wrong) / len(answers):.1%} of all.")


if __name__ == "__main__":
    main(sys.argv[1:])

"""From chunks to verdict. Start here: bytes become facts, facts a decision, and the decision a verdict."""

from collections.abc import Iterable
from contextlib import suppress

from bytetell.detector.decide.opening import sniff
from bytetell.detector.decide.reader import Recorder
from bytetell.detector.decide.scans import Scan, scan_all, scan_sample
from bytetell.detector.describe.verdict import describe, empty_verdict
from bytetell.detector.facts import SAMPLE_SIZE
from bytetell.detector.sender import Hearing
from bytetell.errors import Error
from bytetell.options import Options
from bytetell.streams import take_head
from bytetell.verdict import Verdict


def examine(chunks: Iterable[bytes], options: Options) -> Verdict:
    """The verdict on an input. Unless the scan is full, no chunk is taken once the sample is known."""
    return examine_for(chunks, options, None)[0]


def examine_for(
    chunks: Iterable[bytes], options: Options, record: Recorder | None
) -> tuple[Verdict, Scan | None]:
    """The same for a conversion, which is told how each piece was read."""
    if options.profile or options.outlook:
        hearing = Hearing(options, examine)
        verdict, found = examine_for(hearing.witness.watch(chunks), hearing.options, record)
        return hearing.conclude(verdict), found
    rest = iter(chunks)
    head = take_head(rest, SAMPLE_SIZE + 1)
    if not head:
        return empty_verdict(options), None

    # 1. Sniff: what the first bytes say of themselves. Marks and declarations become priors.
    opening = sniff(head[:SAMPLE_SIZE], options)

    # 2. Scan the sample and decide: text or binary, then the code unit, then the path through readings.
    complete = len(head) <= SAMPLE_SIZE
    if complete or options.scan == "sample":
        scan, early = scan_sample(opening, complete, record), None

    # 3. Or scan it all, in the same way. The sample's decision only says in which code unit to start.
    else:
        early = None
        with suppress(Error):  # the rest may yet suit an allowed encoding
            early = scan_sample(opening, False, None)
        scan = scan_all(opening, head, rest, early, record)

    # 4. Describe the decision: counts, notes and reasons.
    return describe(scan.facts, scan.decision, opening, early.decision if early else None), scan

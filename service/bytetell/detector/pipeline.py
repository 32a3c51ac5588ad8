"""From chunks to verdict. Start here, and then follow the calls through `decide/`:

1. `opening` sniffs marks and declarations, and makes the priors.
2. `scans` tells text from binary, and chooses the layout: bytes, UTF-16, UTF-32 or EBCDIC.
3. `reader` cuts each block into pieces of one layout. It counts their facts, such as lines and bad bytes.
4. `tracks` has a stream for each layout, which hands its words to the search in `segmentation`.
5. `conclusion` reads the decision off the result, and `confidence` sums its probabilities.
"""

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

    opening = sniff(head[:SAMPLE_SIZE], options)

    complete = len(head) <= SAMPLE_SIZE
    if complete or options.scan == "sample":
        scan, early = scan_sample(opening, complete, record), None
    else:  # the sample's decision only says in which layout to start
        early = None
        with suppress(Error):  # the rest may yet suit an allowed encoding
            early = scan_sample(opening, False, None)
        scan = scan_all(opening, head, rest, early, record)

    # The verdict adds counts, notes and reasons to the decision.
    return describe(scan.facts, scan.decision, opening, early.decision if early else None), scan

"""Conversion to UTF-8. The input is spooled, scanned and checked in full before any output is made."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from bytetell.conversion.decode import MARK, Losses, PathDecoder, in_one_encoding
from bytetell.conversion.finishing import finished
from bytetell.conversion.mend import Mending, ungarble
from bytetell.conversion.outcome import Outcome, converted_verdict, survey_output
from bytetell.conversion.plan import Body, Plan
from bytetell.conversion.records import Records
from bytetell.conversion.refusals import refuse_notes, refuse_unless_plain, require_sure_text
from bytetell.conversion.relabel import Relabelling
from bytetell.conversion.spool import Reserve, Spool
from bytetell.detector.decide.scans import Scan
from bytetell.detector.pipeline import examine_for
from bytetell.encodings.catalogue import UNASSIGNED, UTF8, Encoding
from bytetell.errors import Error
from bytetell.kernel.scan import ERROR
from bytetell.options import Options
from bytetell.streams import Pause
from bytetell.verdict import Verdict

__all__ = ["Conversion", "prepare_conversion", "refuse_notes", "require_sure_text", "ungarble"]

Texts = Callable[[Losses | None], Iterator[bytes]]


@dataclass(frozen=True)
class Conversion:
    """A conversion that can no longer be refused."""

    verdict: Verdict
    texts: Callable[[], Iterator[bytes]]  # with its declaration as it came
    relabelled: Callable[[Iterator[bytes]], Iterator[bytes]] = iter
    replaced: int = 0  # bytes that are replaced or repaired
    lost: int = 0  # places that become U+FFFD

    def chunks(self) -> Iterator[bytes]:
        """The UTF-8 text. Read it before leaving `prepare_conversion`."""
        return self.relabelled(self.texts())


@contextmanager
def prepare_conversion(
    chunks: Iterable[bytes],
    options: Options,
    *,
    spool_limit: int | None = None,
    reserve: Reserve | None = None,
    pause: Pause | None = None,
) -> Iterator[Conversion]:
    """Reads all of the input, and raises Error if it cannot be converted. `pause` is called between steps."""
    prepared = partial(_prepared, options=options, spool_limit=spool_limit, reserve=reserve, pause=pause)
    with ExitStack() as stack:
        if not options.record_length:
            yield stack.enter_context(prepared(chunks))
            return
        records = Records(chunks, options.record_length, options)
        try:
            conversion = stack.enter_context(prepared(records.lines()))
        except Error as error:
            raise records.refusal(error) from None
        yield replace(conversion, verdict=records.checked(conversion.verdict))


@contextmanager
def _prepared(
    chunks: Iterable[bytes],
    options: Options,
    spool_limit: int | None,
    reserve: Reserve | None,
    pause: Pause | None,
) -> Iterator[Conversion]:
    with closing(Spool(spool_limit, reserve)) as spool, closing(Spool(None, reserve)) as plan_spool:
        plan = Plan(plan_spool)
        is_planned = options.errors == "repair" or options.ungarble
        verdict, scan = examine_for(
            spool.record(chunks), replace(options, scan="full"), plan.add if is_planned else None
        )
        require_sure_text(verdict, 0.0)
        if not scan:
            yield Conversion(verdict, lambda: iter(()))
            return
        yield _conversion(
            Body(partial(spool.blocks, pause=pause), scan.facts.start, spool.size),
            plan,
            verdict,
            scan,
            options,
        )


def _conversion(body: Body, plan: Plan, verdict: Verdict, scan: Scan, options: Options) -> Conversion:
    facts, decision, _, reader = scan
    encoding = decision.encoding
    assert encoding and reader
    repair = options.errors == "repair" and bool(decision.parts)
    mend = options.ungarble and any(not garbling.reading.is_beyond_mending for garbling in decision.garblings)
    mend = mend and (repair or len(reader.layouts) == 1)
    tail = _odd_padding(scan, encoding)
    body = body._replace(end=body.end - len(tail))
    is_checked = facts.is_exact(encoding) and not _has_bad_bytes(scan, encoding)
    decoded: Texts = partial(in_one_encoding, body, encoding)
    # Behind escapes, words are whole only once the text is decoded. So all of the mending is done then.
    escapes = decision.escapes if mend and decision.escapes and decision.escapes.is_mendable else None
    if repair or (mend and not escapes):
        path = PathDecoder(reader, encoding, repair=repair, ungarble=mend and not escapes)
        decoded = partial(path.texts, body, plan)
    elif encoding is UTF8 and is_checked:
        decoded = lambda _: body.blocks()  # noqa: E731
    mending = escapes and Mending(decoded, options, with_json=escapes.with_json, start=body.start)
    if mending and mending.is_needed:
        decoded, decision = mending.texts, mending.applied_to(decision)
    elif mending:  # the whole text does not bear the scan out, so its note stays
        mend = False

    def texts(losses: Losses | None = None) -> Iterator[bytes]:
        found: Iterator[bytes] = chain(decoded(losses), [tail])
        if mend:
            found = _without_leading_marks(found)
        return finished(found, verdict, options)

    # Plain text is decoded once, as it is written. Otherwise a dry run finds what will be lost.
    outcome = survey_output(texts) if repair or mend or not is_checked else Outcome(Losses(), 0)
    if mending and mend:
        outcome = outcome._replace(replacements=mending.replacements)
    if options.errors == "strict":
        refuse_unless_plain(verdict, decision, outcome.losses, options)
    relabelling = Relabelling(texts)
    verdict, notes_of_output = converted_verdict(
        verdict, decision, outcome, relabelling.stale, repaired=repair, mended=mend, asked=options
    )
    require_sure_text(verdict, options.min_confidence)
    refuse_notes(notes_of_output, options.fail_on, verdict)
    repaired = sum(part.high_bytes for part in decision.parts if repair and part.encoding is not encoding)
    return Conversion(verdict, texts, relabelling.applied, outcome.losses.bytes + repaired, outcome.lost)


def _has_bad_bytes(scan: Scan, encoding: Encoding) -> bool:
    if encoding.has_table:
        return any(encoding.table[value] == UNASSIGNED for value in scan.facts.counts.present())
    tally = scan.facts.total(encoding)
    return bool(tally.count(ERROR) or tally.pending)


def _odd_padding(scan: Scan, encoding: Encoding) -> bytes:
    """The Ctrl-Z or NULs that a tool added byte by byte to UTF-16 or UTF-32, short of a whole unit."""
    odd = scan.facts.tally(encoding).pending
    return odd if odd and not scan.decision.parts and not scan.facts.total(encoding).pending else b""


def _without_leading_marks(texts: Iterator[bytes]) -> Iterator[bytes]:
    """A mark that was misread with the text is a mark again once that is mended."""
    first = next(texts, b"")
    while first.startswith(MARK):
        first = first.removeprefix(MARK)
    return chain([first], texts)

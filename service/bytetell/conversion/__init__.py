"""Conversion to UTF-8. The input is spooled, scanned and checked in full before any output is made."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from bytetell.conversion.decoding import Body, Plan, plan_replacing, plan_strict
from bytetell.conversion.relabel import relabel
from bytetell.conversion.repair import PAGES, repair_page, repair_utf8
from bytetell.conversion.spool import Reserve, Spool
from bytetell.detector import examine
from bytetell.encodings.catalogue import ASCII, BY_NAME, UTF8
from bytetell.errors import Error
from bytetell.options import Options
from bytetell.streams import Pause
from bytetell.verdict import Note, Verdict


@dataclass(frozen=True)
class Conversion:
    """A conversion that can no longer be refused."""

    verdict: Verdict
    plan: Plan
    tail: bytes = b""

    @property
    def replaced(self) -> int:
        """How many bytes are replaced or repaired."""
        return self.plan.replaced

    @property
    def lost(self) -> int:
        """How many places became U+FFFD."""
        return sum(note.count or 0 for note in self.verdict.notes if note.code == "lost")

    def chunks(self) -> Iterator[bytes]:
        """The UTF-8 text. Read it before leaving `prepare_conversion`."""
        return relabel(filter(None, chain(map(str.encode, self.plan.texts()), [self.tail])))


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
    with closing(Spool(spool_limit, reserve)) as spool:
        verdict = examine(spool.record(chunks), replace(options, scan="full"))
        require_sure_text(verdict, options.min_confidence)
        refuse_notes(verdict.notes, options.fail_on, verdict)
        body = Body(partial(spool.blocks, pause=pause), verdict.bom.bytes if verdict.bom else 0, spool.size)
        tail = _odd_padding(body, verdict)
        yield replace(_conversion(replace(body, end=body.end - len(tail)), verdict, options), tail=tail)


def require_sure_text(verdict: Verdict, min_confidence: float) -> None:
    """Refuses binary input, and a guess that is less certain than asked. Empty input passes."""
    if verdict.kind == "binary":
        detail = f"The input is {verdict.format or 'binary'} data, not text."
        if verdict.format in ("gzip", "bzip2", "xz"):
            detail += " The unpack option looks inside one layer of compression."
        raise Error("not_text", detail, verdict=verdict)
    if verdict.kind == "text" and verdict.confidence < min_confidence:
        detail = (
            f"The best guess, {verdict.encoding}, has confidence {verdict.confidence:g}, "
            f"below the {min_confidence:g} asked for."
        )
        raise Error("low_confidence", detail, verdict=verdict)


def refuse_notes(notes: Iterable[Note], fail_on: frozenset[str], verdict: Verdict) -> None:
    """Raises `has_note` for the first of `notes` that the caller does not accept."""
    for note in notes:
        if note.code in fail_on:
            detail = f"It has the note {note.code}. {note.message}"
            raise Error("has_note", detail, verdict=verdict, offset=note.offset, line=note.line)


def _odd_padding(body: Body, verdict: Verdict) -> bytes:
    """The Ctrl-Z or NULs that a tool added byte by byte to UTF-16 or UTF-32, short of a whole unit."""
    if not verdict.encoding or not any(note.code in ("eof_mark", "zero_padding") for note in verdict.notes):
        return b""
    odd = (body.end - body.start) % BY_NAME[verdict.encoding].unit
    tail = b"".join(body.read(body.end - odd, body.end))
    return b"" if tail.strip(b"\x1a\0") else tail


def _conversion(body: Body, verdict: Verdict, options: Options) -> Conversion:
    encoding = BY_NAME[verdict.encoding] if verdict.encoding else options.encoding or UTF8
    if options.errors == "strict":
        return Conversion(verdict, plan_strict(body, encoding, verdict))
    if options.errors == "repair" and encoding in PAGES:
        verdict, plan = repair_page(body, encoding, verdict, options)
        require_sure_text(verdict, options.min_confidence)
        return Conversion(verdict, plan)
    repairable = options.errors == "repair" and encoding in (UTF8, ASCII)
    repair = repair_utf8(body, verdict, options) if repairable else None
    return Conversion(verdict, repair or plan_replacing(body, encoding))

"""`errors=repair`: finds the code page that is mixed with UTF-8, and reads each part in its own."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from bytetell.conversion.decoding import Body, Plan
from bytetell.conversion.mixture import ASCII_BYTES, Mixture, is_utf8, legacy_part
from bytetell.detector import SAMPLE_SIZE, examine
from bytetell.detector.catalogue import ASCII, BY_NAME, CATALOGUE, UTF8, WINDOWS_1252, Encoding
from bytetell.detector.options import Options
from bytetell.errors import Error
from bytetell.verdict import Verdict

# What can share a file with UTF-8: the code pages in which ASCII is ASCII.
_PAGES = frozenset(page for page in CATALOGUE if page.kind in ("single", "multi") and page is not ASCII)
# Where to cut a block, best first. None of these bytes is ever part of a longer character.
_BOUNDARIES = (b"\r\n", b' \t,"\0')


def plan_repair(body: Body, encoding: Encoding, verdict: Verdict, options: Options) -> Plan | None:
    """None where the input is no mixture, so that bad bytes can only be replaced."""
    mainly_utf8 = encoding in (UTF8, ASCII)
    if not mainly_utf8 and encoding not in _PAGES:
        return None
    page = encoding
    # The verdict on a mixture was drawn from both parts, so the code page is judged again on its own.
    if mainly_utf8 or (not options.encoding and any(note.code == "partly_utf8" for note in verdict.notes)):
        if not (passages := _damaged_passages(body)):
            return None
        page = _code_page(passages, verdict, options)

    def texts(mixture: Mixture) -> Iterator[str]:
        return map(mixture.decode, _whole_lines(body, page))

    trial = Mixture(page, mainly_utf8=mainly_utf8)
    for _ in texts(trial):
        pass
    return Plan(
        lambda: texts(Mixture(page, mainly_utf8=mainly_utf8)), trial.repaired, page if mainly_utf8 else UTF8
    )


def _damaged_passages(body: Body) -> bytes:
    """A sample of the distinct lines that are not UTF-8."""
    passages: dict[bytes, None] = {}
    size = 0
    for block in _whole_lines(body, UTF8):
        for line in [] if is_utf8(block) else dict.fromkeys(block.splitlines()):
            if not is_utf8(line) and (passage := _near_high_bytes(legacy_part(line))) not in passages:
                passages[passage] = None
                size += len(passage)
        if size > SAMPLE_SIZE:
            break
    return b"".join(passage + b"\n" for passage in passages)


def _near_high_bytes(line: bytes) -> bytes:
    """The line from a little before its first byte above 7F, so that long ones cannot fill the sample."""
    first = len(line) - len(line.lstrip(ASCII_BYTES))
    return line[max(0, first - 200) : first + 2000]


def _code_page(passages: bytes, verdict: Verdict, options: Options) -> Encoding:
    asked = replace(
        options,
        include=frozenset(filter(options.allows, _PAGES)) or _PAGES,
        exclude=frozenset(),
        language=options.language or frozenset(filter(None, [verdict.language])),
        encoding=None,
        explain=False,
        scan="sample",
    )
    with suppress(Error):
        if name := examine([passages], asked).encoding:
            return BY_NAME[name]
    return options.fallback if options.fallback in _PAGES else WINDOWS_1252


def _whole_lines(body: Body, page: Encoding) -> Iterator[bytes]:
    """The body in blocks that end with a line, or failing that with a word or a character."""
    held = b""
    for block in body.blocks():
        if held:
            cut = _boundary(held, page)
            yield held[:cut]
            held = held[cut:]
        held += block
    yield held


def _boundary(data: bytes, page: Encoding) -> int:
    for marks in _BOUNDARIES:
        if cut := max(map(data.rfind, marks)) + 1:
            return cut
    decoder = min(UTF8, page, key=lambda encoding: encoding.decode(data).count("\ufffd")).decoder()
    decoder.decode(data)
    return len(data) - len(decoder.getstate()[0])

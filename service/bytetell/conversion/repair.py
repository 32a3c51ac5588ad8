"""`errors=repair`: finds the code page that is mixed with UTF-8, and reads each part in its own."""

from collections.abc import Iterator
from dataclasses import replace

from bytetell.conversion.decoding import Body, Plan
from bytetell.conversion.mixture import Mixture, is_utf8, legacy_part
from bytetell.detector import SAMPLE_SIZE, examine
from bytetell.encodings.catalogue import ASCII, ASCII_BYTES, BY_NAME, CATALOGUE, UTF8, WINDOWS_1252, Encoding
from bytetell.errors import Error
from bytetell.options import Options
from bytetell.verdict import Verdict

# What can share a file with UTF-8: the code pages in which ASCII is ASCII.
PAGES = frozenset(page for page in CATALOGUE if page.kind in ("single", "multi") and page is not ASCII)
# Where to cut a block, best first. None of these bytes is ever part of a longer character.
_BOUNDARIES = (b"\r\n", b' \t,"\0')
_GUESS_FIELDS = (
    "encoding",
    "label",
    "names",
    "confidence",
    "weak",
    "language",
    "equivalents",
    "alternatives",
)


def repair_utf8(body: Body, verdict: Verdict, options: Options) -> Plan | None:
    """For a file that is mainly UTF-8. None if it has no stray bytes."""
    if not (passages := _damaged_passages(body)):
        return None
    found = _judge_passages(passages, verdict, options)
    usual = options.fallback if options.fallback in PAGES else WINDOWS_1252
    page = BY_NAME[found.encoding] if found and found.encoding else usual
    return _plan(body, page, mainly_utf8=True)


def repair_page(body: Body, page: Encoding, verdict: Verdict, options: Options) -> tuple[Verdict, Plan]:
    """For a file that is mainly in a code page. If UTF-8 swayed the verdict, the rest is judged again."""
    plan = _plan(body, page, mainly_utf8=False)
    if plan.repaired_as and verdict.basis == "statistics" and not options.encoding:
        found = _judge_passages(_damaged_passages(body), verdict, options)
        if found and found.encoding and found.encoding != page.name:
            guess = {field: getattr(found, field) for field in _GUESS_FIELDS}
            return replace(verdict, **guess), _plan(body, BY_NAME[found.encoding], mainly_utf8=False)
    return verdict, plan


def _plan(body: Body, page: Encoding, *, mainly_utf8: bool) -> Plan:
    def texts(mixture: Mixture) -> Iterator[str]:
        return map(mixture.decode, _whole_lines(body, page))

    trial = Mixture(page, mainly_utf8=mainly_utf8)
    for _ in texts(trial):
        pass
    other = page if mainly_utf8 else UTF8 if trial.has_utf8 else None
    return Plan(lambda: texts(Mixture(page, mainly_utf8=mainly_utf8)), trial.repaired, other)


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


def _judge_passages(passages: bytes, verdict: Verdict, options: Options) -> Verdict | None:
    asked = replace(
        options,
        include=frozenset(filter(options.allows, PAGES)) or PAGES,
        exclude=frozenset(),
        language=options.language or frozenset(filter(None, [verdict.language])),
        encoding=None,
        explain=False,
        scan="sample",
    )
    try:
        return examine([passages], asked)
    except Error:
        return None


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

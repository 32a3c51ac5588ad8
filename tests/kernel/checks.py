"""What the fuzzer asks of an input.

Each check makes its input and yields it, so that a fault can be shown with it, and then goes on to test it.
"""

import dataclasses
import io
import json
import re
from array import array
from contextlib import suppress
from functools import cache

import bytetell
from bytetell.conversion.decode import render
from bytetell.conversion.mend import ungarble
from bytetell.detector.decide.readings import READINGS, Reading
from bytetell.detector.decide.text_cost import text_cost
from bytetell.detector.model import knowledge
from bytetell.encodings import trie
from bytetell.encodings.catalogue import ASCII_BYTES, CATALOGUE, CESU8, UTF8
from bytetell.kernel import scan, units
from bytetell.kernel.counts import Counts, count_alike, count_high, line_ends, skip_ascii
from bytetell.kernel.words import Words
from tests.kernel.inputs import any_input, chunks_of, long_input, mail_input, short_input

PAGES = [encoding for encoding in CATALOGUE if encoding.kind == "single"]
MULTI_BYTE = [encoding for encoding in CATALOGUE if encoding.kind == "multi"]
UNICODE = [encoding for encoding in CATALOGUE if encoding.kind in ("utf8", "wide")]
NAMES = [encoding.name for encoding in CATALOGUE]
_LONGEST_CODE = 4
# The bytes on each side of a border in UTF-8's rules.
_UTF8_LEADS = bytes.fromhex("80 bf c0 c1 c2 df e0 e1 ec ed ee ef f0 f4 f5 ff")
_UTF8_TAILS = bytes.fromhex("7f 80 8f 90 9f a0 bb bd bf c0")


def exactly_sized(data):
    """Python ends `bytes` with a spare NUL, which would hide a read of one byte too many."""
    copy = array("B", [0]) * len(data)
    memoryview(copy)[:] = data
    return copy


@cache
def _table(encoding):
    return {code: text for code, text, _ in trie.walk(encoding.codes)}


def _by_python(encoding, data):
    """The text before Python's first error, and where that is."""
    try:
        return data.decode(encoding.names.python), len(data)
    except UnicodeDecodeError as error:
        return data[: error.start].decode(encoding.names.python), error.start


def _by_table(encoding, data):
    """The same by our table, which differs from Python's in a few codes on purpose. Python reads the rest."""
    texts, at, table = [], 0, _table(encoding)
    while at < len(data):
        code = next((data[at:end] for end in range(at + 1, at + 4) if data[at:end] in table), None)
        if code:
            texts.append(table[code])
        else:
            code = data[at : at + _LONGEST_CODE]
            text, good = _by_python(encoding, code) if encoding.name == "gb18030" else ("", 0)
            if len(text) != 1 or good < _LONGEST_CODE:
                break
            texts.append(text)
        at += len(code)
    return "".join(texts), at


def _check_text(encoding, data, whole):
    text = whole.utf8.decode()
    good = whole.first_bad if whole.bad_places else len(data)
    if encoding is CESU8:  # Python has no codec for it, but can join the halves of each pair
        halves = data[:good].decode("utf-8", "surrogatepass")
        assert text.startswith(halves.encode("utf-16", "surrogatepass").decode("utf-16"))
    elif encoding.kind in ("utf8", "wide"):
        assert (text, good) == (data.decode(encoding.names.python, "replace"), _by_python(encoding, data)[1])
    else:
        ours = (encoding.decoding.transcode(data[:good]).utf8.decode() if whole.bad_places else text), good
        assert (encoding.names.python and ours == _by_python(encoding, data)) or ours == _by_table(
            encoding, data
        )
        assert text.startswith(ours[0])


def _check_tally(tally, text):
    tally.finish(True)
    body = text.rstrip("\0\x1a")
    lines, crlf = re.split("\r\n|\r|\n", body), body.count("\r\n")
    counts = {
        scan.CRLF: crlf,
        scan.LF: body.count("\n") - crlf,
        scan.CR: body.count("\r") - crlf,
        scan.TAB: body.count("\t"),
        scan.CONTROL: len(re.findall("[\0-\x08\x0b\x0e-\x1f]", body)),
        scan.NUL_RUN: len(re.findall("\0\x1a*\0[\0\x1a]*", body)),
    }
    assert {finding: tally.count(finding) for finding in counts} == counts
    assert tally.count(scan.ERROR) + tally.count(scan.WRITTEN_REPLACEMENT) == text.count("\ufffd")
    assert (tally.characters, tally.longest) == (sum(map(len, lines)), max(map(len, lines)))


def decoding(chance):
    """The scanner and the decoder, fed in chunks, agree with Python's decoders on the whole."""
    encoding = chance.choice(chance.choice((PAGES, MULTI_BYTE, MULTI_BYTE, UNICODE, UNICODE)))
    data = short_input(chance, encoding)
    yield encoding.name, data
    transcode = encoding.decoding.transcode
    whole = transcode(exactly_sized(data))
    _check_text(encoding, data, whole)

    tally, utf8, held = scan.Tally(encoding.decoding, 0), b"", b""
    for chunk in chunks_of(data, chance):
        tally.feed(chunk)
        part = transcode(held + chunk, False)
        utf8, held = utf8 + part.utf8, (held + chunk)[part.used :]
    assert utf8 + transcode(held).utf8 == whole.utf8
    assert tally.pending == held
    assert tally.count(scan.ERROR) == whole.bad_places - bool(held)
    assert not tally.count(scan.ERROR) or tally.place(scan.ERROR)[0] == whole.first_bad
    _check_tally(tally, utf8.decode())
    if encoding is UTF8 and not whole.bad_places:
        assert tally.beyond_ascii == sum(character > "\x7f" for character in data.decode())
    if encoding.unit == 1 and chance.random() < 0.1:  # long input takes a quicker way
        line = data + b"\n" * _LONGEST_CODE
        times = 5000 // len(line) + 1
        assert transcode(exactly_sized(line * times)).utf8 == transcode(line).utf8 * times


def long_utf8(chance):
    """Long UTF-8 is checked in blocks. One odd sequence, at any place in a block, is still found."""
    letters = chance.choices(
        "ab \n\r\t\0жéก語한，", [*chance.choices((0, 1, 20), k=12), 1], k=chance.randint(70, 300)
    )
    data = "".join(letters).encode()
    odd = bytes(chance.choices(_UTF8_LEADS)) + bytes(chance.choices(_UTF8_TAILS, k=chance.randint(0, 3)))
    at = chance.randint(0, len(data))
    data = data[:at] + odd + data[at:] + b"."
    yield (data,)
    tally, text = scan.Tally(UTF8.decoding, 0), data.decode(errors="replace")
    tally.feed(data)
    _check_tally(tally, text)
    assert tally.count(scan.INNER_MARK) == text.count("\ufeff")
    assert tally.beyond_ascii == sum(character > "\x7f" for character in text)


def counting(chance):
    """The loops that take eight bytes at a time agree with plain Python."""
    data = short_input(chance)
    yield (data,)
    counts, tally = Counts(), scan.Tally(None, 0)
    for chunk in chunks_of(data, chance):
        counts.feed(chunk)
        tally.feed(chunk)
    assert (counts.size, counts.high_bytes) == (len(data), len(data.translate(None, ASCII_BYTES)))
    assert count_high(exactly_sized(data)) == counts.high_bytes
    assert counts.present() == bytes(sorted(set(data)))
    _check_tally(tally, data.decode("latin-1"))
    at, exact = chance.randint(0, len(data)), exactly_sized(data)
    assert skip_ascii(exact, at) == len(data) - len(data[at:].lstrip(ASCII_BYTES))
    assert line_ends(exact, at) == len(re.findall(b"\r\n|\r|\n", data[:at]))
    assert count_alike(exact, data[at:]) == sum(map(int.__eq__, data, data[at:]))


def words(chance):
    """Reading word by word loses nothing, and every reading gives valid text."""
    data = short_input(chance)
    yield (data,)
    with suppress(UnicodeDecodeError):
        assert data.decode() == render(data, b"\0", [Reading(UTF8)]).utf8.decode()
    readings = chance.choices(READINGS, k=2)
    labels = bytes(chance.getrandbits(1) for _ in range(max(Words(data).count, 1)))
    text_cost([render(data, labels, readings).utf8.decode()[:24]], knowledge())


def code_units(chance):
    """The stretches of bytewise text and of UTF-16 cover the input, in order."""
    data = short_input(chance) + short_input(chance)
    yield (data,)
    costs = array("i", [18, 24, 96, 72])
    ends = [
        end for end, _ in units.stretches(knowledge().model, exactly_sized(data), chance.randrange(3), costs)
    ]
    assert ends == sorted(ends)
    assert ends[-1] == len(data)


def _some_options(chance, *, converting=False):
    choices = {
        "fallback": NAMES,
        "charset": NAMES,
        "language": ["ru", "ja", "fr", "pl,el"],
        "include": [chance.sample(NAMES, 3), ["utf-8", "cp1252"]],
        "exclude": ["utf-8", "cp1252", "utf-16le,utf-16be"],
    }
    if converting:
        choices |= {"encoding": NAMES, "line_endings": ["lf", "crlf"], "fail_on": ["damage"]}
    options = {name: chance.choice(values) for name, values in choices.items() if chance.random() < 0.08}
    return options | {"explain": chance.random() < 0.3}


def _answer(function, *arguments, **options):
    """What it returns, or the code of its refusal."""
    try:
        return function(*arguments, **options)
    except bytetell.Error as error:
        return error.code


def _check_verdict(verdict):
    if isinstance(verdict, bytetell.Verdict):
        assert 0 <= verdict.confidence <= 1
        assert (verdict.kind == "text") == (verdict.encoding is not None)
        assert all(0 <= (note.offset or 0) <= verdict.sample.bytes for note in verdict.notes)
        json.dumps(verdict, default=_fields, ensure_ascii=False, allow_nan=False).encode()


def _fields(instance):
    return {field.name: getattr(instance, field.name) for field in dataclasses.fields(instance)}


def detecting(chance):
    data, options = any_input(chance), _some_options(chance)
    yield data, options
    _check_verdict(_answer(bytetell.detect, data, **options))


def scanning(chance):
    """A full scan's verdict does not depend on the chunks."""
    data, options = long_input(chance), _some_options(chance)
    yield data, options
    verdict = _answer(bytetell.detect_stream, [data], **options)
    _check_verdict(verdict)
    assert _answer(bytetell.detect_stream, chunks_of(data, chance), **options) == verdict


def _converting_options(chance):
    errors = chance.choice(["repair", "repair", "replace", "strict"])
    options = {
        "errors": errors,
        "ungarble": chance.random() < 0.6,
        "min_confidence": chance.choice([0, 0, 0.5]),
    }
    return _some_options(chance, converting=True) | options


def converting(chance):
    """Repair, ungarbling and the other conversions write UTF-8, or refuse."""
    data = long_input(chance) if chance.random() < 0.04 else any_input(chance)
    options = _converting_options(chance)
    yield data, options
    _check_conversion(data, chance, options)


def _check_conversion(data, chance, options):
    target = io.BytesIO()
    verdict = _answer(bytetell.convert, chunks_of(data, chance), target, **options)
    _check_verdict(verdict)
    assert isinstance(verdict, bytetell.Verdict) or not target.getvalue()
    target.getvalue().decode()


def mail(chance):
    """Mailboxes, whose labels cut the input into streams, through detection and conversion."""
    data, options = mail_input(chance), _some_options(chance)
    yield data, options
    _check_verdict(_answer(bytetell.detect, data, **options))
    _check_conversion(data, chance, _converting_options(chance) | options)


def ungarbling(chance):
    text = any_input(chance).decode(chance.choice(["utf-8", "utf-8", "cp1252"]), "surrogateescape")
    yield (text,)
    assert isinstance(ungarble(text), str)


# Each with its share of 10,000 inputs. Those through the public functions take a hundred times as long.
CHECKS = {
    long_utf8: 2000,
    decoding: 6000,
    counting: 800,
    words: 2100,
    code_units: 500,
    detecting: 200,
    converting: 200,
    mail: 150,
    ungarbling: 45,
    scanning: 5,
}

"""Seeded inputs: real text in any encoding, then mixed, garbled and mutated."""

import random
from functools import cache
from pathlib import Path

from bytetell.detector import SAMPLE_SIZE
from bytetell.encodings.catalogue import BY_NAME, CATALOGUE
from tests.cases import load
from tests.detector.phrases import PHRASES

# Bytes at which some reader changes its mind.
TOKENS = [
    *b"\xef\xbb\xbf \xff\xfe \xfe\xff \0\0\xfe\xff \xff\xfe\0\0 \x84\x31\x95\x33 \xef\xbf\xbd".split(),
    *b"\x1b$B \x1b(B \x1b$)C\x0e \x0f \x1b.J\x1bN \x1b$(((( \x1b[0m ~{ ~} + +AOk- +2AA-".split(),
    *b"\0 \0\0\0 \x1a \x01 \x15 \x7f \x80 \x85 \xa0 \xff @ % \\ , | \xc3\x83\xc2\xa9 \xe2\x82".split(),
    *b"\xc0\x80 \xe0\x9f\xbf \xed\xa0\xbc \xed\xbc\x80 \xf0\x9f\x98\x80 \xf4\x90\x80\x80".split(),
    *b"\x00\xd8 \xd8\x00 \x00\xdc \xdc\x00 \x00\x00\x11\x00 \x8e\xb1 \x8f\xb0\xa1 \x88\x62 \x82\xf5".split(),
    *b"\x81\x30 \x81\x30\x81\x30 \x84\x31\xa4\x39 \xe3\x32\x9a\x35 \xfe\x39\xfe\x39 \x87\x40".split(),
    *(b" ", b"\t", b"\f", b"\r", b"\n", b"\r\n", b"\n\0", b"\0\n", b"{}", b"<meta charset=koi8-r>"),
    *(b"<?xml version='1.0' encoding='utf-16'?>", b"Content-Type: text/plain; charset=gbk\n\n"),
]
MISREAD_IN = ["cp1252", "latin-1", "mac-roman", "cp437", "cp1251", "cp1250", "cp932", "gbk", "utf-16-le"]
UNICODE = [BY_NAME[name] for name in ("UTF-8", "UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "CESU-8")]
MAIL_LABELS = ["ISO-8859-1", "UTF-8", "KOI8-R", "ISO-2022-JP", "GBK"]
ODD_TEXT = "😀 𠮟 か゚ Ê̄ ①髙 µM 80°C ┌─┬─┐ ſİß\ufeff\ufffd\u2028\x85 \U0010ffff"
TEXTS = [*(text for text, _ in PHRASES.values()), ODD_TEXT, "id,name,amount", "The end.\t12.50"]
_FIELD_BYTES = 600  # of each field case: the start is where they differ


def _garbled(text, chance):
    written = text.encode(chance.choice(["utf-8", "utf-8", "cp1251", "cp1250"]), "ignore")
    return written.decode(chance.choice(MISREAD_IN), "replace")


@cache
def _lines():
    """Lines to build inputs from. They are made once, since encoding takes longer than the kernel does."""
    chance = random.Random(0)
    lines = [f"{text}\n".encode(codec) for text, codecs in PHRASES.values() for codec in codecs.split()]
    lines += [encoding.encode(f"{text}\r\n") for text in TEXTS for encoding in UNICODE]
    for text in TEXTS:
        for _ in range(chance.randint(1, 3)):
            text = _garbled(text, chance)
            lines += [f"{text}\n".encode(), f"{text}\n".encode(chance.choice(MISREAD_IN), "replace")]
    field = load(Path(__file__).parents[1] / "detector/field.jsonl.gz")
    return lines + [case.data[:_FIELD_BYTES] for case in field if case.data]


@cache
def _lines_in(encoding):
    return [line for text in TEXTS if (line := encoding.encode(f"{text}\n"))]


def mutated(data, chance):
    """`data` after up to three edits."""
    for _ in range(chance.getrandbits(2)):
        at = int(chance.random() * (len(data) + 1))
        before, after = data[:at], data[at:]
        match chance.getrandbits(3):
            case 0 | 1:
                data = before + chance.choice(TOKENS) + after
            case 2:
                data = before + chance.randbytes(1) + after[1:]
            case 3:
                data = before + chance.randbytes(chance.getrandbits(5)) + after
            case 4:
                data = before + after[chance.getrandbits(3) :]
            case 5:  # a run, which may make a word longer than any buffer for one
                data = before + after[: chance.randint(1, 6)] * chance.choice((2, 17, 130)) + after
            case 6:
                data = chance.choice((before, after))
            case 7:
                token = chance.choice(TOKENS)
                data = chance.choice((token + data, data + token))
    return data


def short_input(chance, encoding=None):
    """A few lines: most often in `encoding`, if that is given."""
    lines = _lines_in(encoding) if encoding and chance.random() < 0.8 else _lines()
    return mutated(b"".join(chance.choices(lines, k=chance.choice((1, 1, 1, 2, 3)))), chance)


def any_input(chance):
    """A short input, or rows that take turns among a few."""
    encoding = chance.choice(CATALOGUE) if chance.random() < 0.3 else None
    rows = [short_input(chance, encoding) for _ in range(chance.choice((1, 1, 2, 4)))]
    return b"".join(chance.choices(rows, k=chance.randint(1, 3 * len(rows))))


def mail_input(chance):
    """A mailbox whose parts have any labels and any bodies. Its headers are mutated too."""
    data = b""
    for _ in range(chance.choice((1, 1, 2, 5))):
        data += b"From %b\nSubject: %b\n" % (chance.choice(TOKENS), short_input(chance)[:20])
        is_multipart = chance.random() < 0.4
        data += b'Content-Type: multipart/mixed; boundary="b"\n\n' * is_multipart
        for _ in range(chance.randint(1, 3) if is_multipart else 1):
            encoding = (
                chance.choice(CATALOGUE) if chance.random() < 0.4 else BY_NAME[chance.choice(MAIL_LABELS)]
            )
            header = b"Content-Type: text/plain; charset=%b\n" % encoding.name.encode()
            header += chance.choice((b"", b"Content-Transfer-Encoding: 8bit\n"))
            data += b"--b\n" * is_multipart + header + b"\n" + short_input(chance, encoding) + b"\n"
    data = data.replace(b"\n", b"\r\n") if chance.random() < 0.2 else data
    return mutated(data * (SAMPLE_SIZE // len(data) + 2 if chance.random() < 0.01 else 1), chance)


def long_input(chance):
    """One to three blocks of a full scan, with a change of text near each border."""
    data = b""
    for block in range(1, chance.randint(2, 3)):
        row = short_input(chance) if chance.random() < 0.7 else b"1,plain,row\n"
        row += b"2,another,plain,row\n" * chance.choice((0, 0, 40))
        data += row * (SAMPLE_SIZE // max(len(row), 1) + 1)
        data = data[: block * SAMPLE_SIZE + chance.randint(-40, 8)] + any_input(chance)
    return data


def chunks_of(data, chance):
    """`data`, cut at a few random places. Some chunks may be empty."""
    cuts = sorted(int(chance.random() * (len(data) + 1)) for _ in range(chance.getrandbits(2) + 1))
    cuts += [min(cuts[-1] + 1, len(data)), len(data)]  # one chunk is a single byte
    return [data[start:end] for start, end in zip([0, *cuts], cuts, strict=False)]

"""The character sets of health records: field 18 of each MSH segment in HL7 version 2, and DICOM's terms."""

import re
from collections.abc import Iterator

from bytetell.detector.sniff.labels import LONGEST_LABEL, Declaration, Edit, Reader, label_at, resolver
from bytetell.detector.sniff.patterns import lazy
from bytetell.encodings.catalogue import UTF8, Encoding

HL7_OPENING = rb"(?:MSH|FHS|BHS)[^\w\s]{4}"
# The byte after MSH is the separator, and field 1. Three of the four after that are always there.
_HEADER = lazy(rb"MSH(?<![^\s\xbf]MSH)([^\w\s])([^\w\s]{3})[^\r\n]*+")
_ESCAPED_HIGH_BYTE = lazy(rb"\\X(?:[0-7][0-9A-F])*+[89A-F]|\\[CM][0-9A-F]{4}", re.I)
_CHARSET_FIELD, _SWITCHING_FIELD = 18, 20
_SWITCHING_SCHEMES = (b"ISO 2022-1994", b"2.3")
_HL7_UTF8 = b"UNICODE UTF-8"

_DICOM_FIELD = lazy(rb"(?s)\x08\x00\x05\x00(?:CS(.)\x00|(.)\x00\x00\x00)")  # (0008,0005) and its length
# By number in the register of character sets. Python knows those of ISO 8859 as `iso-ir-100` and so on.
_REGISTERED = {6: "US-ASCII", 166: "TIS-620", 192: "UTF-8", 203: "ISO-8859-15"}
_REGISTERED |= dict.fromkeys((13, 14), "Shift_JIS") | {n: f"ISO-2022-IR-{n}" for n in (58, 149)}
_REGISTERED |= dict.fromkeys((87, 159), "ISO-2022-IR-13")
_TERM = re.compile(r"(?i)ISO[ _](?:2022 )?IR ?(\d{1,3})")

_hl7_encoding = resolver(
    {f"8859/{n}": f"ISO-8859-{n}" for n in range(1, 17)}
    | dict.fromkeys(("unicode", "unicode utf-8"), "UTF-8")
    | {"unicode utf-16": "UTF-16", "unicode utf-32": "UTF-32", "gb 18030-2000": "gb18030"}
    | {"ks x 1001": "EUC-KR", "iso ir87": "ISO-2022-JP", "iso ir159": "ISO-2022-JP-2"}
)


def medical_encoding(label: str) -> Encoding | None:
    """What a label of HL7 or DICOM names. Of several terms, the last is the set that is switched to."""
    if not (terms := _TERM.findall(label)) or label.lower() in ("iso ir87", "iso ir159"):
        return _hl7_encoding(label)
    return _hl7_encoding(_REGISTERED.get(int(terms[-1]), f"iso-ir-{terms[-1]}"))


def find_dicom(sample: bytes) -> Declaration | None:
    """The Specific Character Set of a DICOM file."""
    if not (field := _DICOM_FIELD().search(sample)):
        return None
    value = sample[field.end() : field.end() + (field[1] or field[2])[0]].rstrip(b" \0")
    label = value[:LONGEST_LABEL].decode("ascii", "replace")
    span = field.end(), field.end() + len(value)
    return Declaration("dicom", label, medical_encoding(label), span) if value else None


class Hl7Reader(Reader):
    """A batch has many messages, and each has a label of its own."""

    def read(self, text: bytes, stop: int) -> Iterator[Declaration]:
        header = _HEADER().search(text, self.position)
        while header and header.start() < stop:
            self.position = header.end()
            following = _HEADER().search(text, header.end())
            message = text[header.start() : following.start() if following else None]
            is_cut = not following and stop < len(text)
            yield _declaration(text, header, message, is_cut or not message.isascii())
            header = following
        self.position = max(self.position, stop)


def _declaration(text: bytes, header: re.Match[bytes], message: bytes, is_beyond_ascii: bool) -> Declaration:
    separator, fields = header[1], header[0].split(header[1])

    def field_span(number: int) -> tuple[int, int]:
        end = header.start() + len(separator.join(fields[:number]))
        return end - len(b"".join(fields[number - 1 : number])), end

    start, end = field_span(_CHARSET_FIELD)
    # The field may repeat, as in "~ISO IR87": ASCII by default, and then the set that is shifted to.
    span = end - len(text[start:end].rpartition(header[2][1:2])[2]), end
    label = label_at(text, span).strip()
    encoding = medical_encoding(label) if label else None
    is_false_of_ascii = label.upper() == "UNICODE" or bool(encoding and encoding.kind == "wide")
    edits: tuple[Edit, ...] | None
    if not is_false_of_ascii and (encoding is UTF8 or not is_beyond_ascii):
        edits = ()
    elif (label and not encoding) or _ESCAPED_HIGH_BYTE().search(message):
        edits = None  # an unknown label may be another field's data, and escaped bytes are not converted
    else:
        edits = (((start, end), separator * (_CHARSET_FIELD - len(fields)) + _HL7_UTF8),)
        if text[slice(*field_span(_SWITCHING_FIELD))] in _SWITCHING_SCHEMES:
            edits += ((field_span(_SWITCHING_FIELD), b""),)
    return Declaration("hl7", label, encoding, span, label == "ASCII", edits, not is_false_of_ascii)

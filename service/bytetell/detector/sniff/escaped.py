"""Finds text that a format has escaped into ASCII, where converting the file does not reach it."""

from bytetell.detector.sniff.declarations import MAIL, RTF, kind_by_opening
from bytetell.detector.sniff.mail import MailReader


def find_escaped_text(sample: bytes) -> int | None:
    """The offset of RTF's opening, or of the header that puts a mail's text in base64 or quoted-printable."""
    kind = kind_by_opening(sample)
    if kind is RTF:
        return sample.index(b"{")
    if kind is MAIL:
        for part in MailReader().parts(sample, len(sample)):
            if part.type.media_type.startswith(b"text/") and part.escaped_at is not None:
                return part.escaped_at
    return None

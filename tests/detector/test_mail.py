from email.message import EmailMessage

import pytest

from bytetell import detect
from bytetell.detector.sniff.declarations import find_declaration
from bytetell.detector.sniff.escaped import find_escaped_text
from bytetell.detector.sniff.mail import part_labels


def message(text, charset, transfer="8bit", attachment=None):
    mail = EmailMessage()
    mail["Subject"] = "Order"
    mail.set_content(text, charset=charset, cte=transfer)
    if attachment:
        mail.add_attachment(attachment, "application", "pdf")
    return b"From a@example.org Mon Jan  8 10:00:00 2024\n" + mail.as_bytes() + b"\n"


MAILBOX = (
    message("Hello", "us-ascii", "7bit")
    + message("Привет", "koi8-r", attachment=b"%PDF")
    + message("Γεια", "iso-8859-7", "base64")
    + message("Rūta", "windows-1257")
)


def test_a_label_with_no_body_after_bytes_in_the_headers():
    verdict = detect(b"From \xa1\nn:\xd20\nContent-Type:;charset=iso-8859-1\n")
    assert (verdict.kind, verdict.text.lines) == ("text", 3)


def test_a_mailbox_declares_by_its_first_part_beyond_ascii():
    found = find_declaration(MAILBOX)
    assert (found.encoding.name, found.weak) == ("KOI8-R", False)


def test_each_label_applies_from_its_own_part():
    (first, russian), (second, baltic) = part_labels(MAILBOX)
    assert (russian.name, baltic.name) == ("KOI8-R", "windows-1257")
    assert MAILBOX[first:].startswith(b'Content-Type: text/plain; charset="koi8-r"')
    assert MAILBOX[second:].startswith(b'Subject: Order\nContent-Type: text/plain; charset="windows-1257"')


def test_a_block_may_start_at_any_line():
    lines = MAILBOX.replace(b"; charset", b";\n charset").splitlines(keepends=True)
    for cut in range(len(lines)):
        blocks = b"".join(lines[:cut]), b"".join(lines[cut:])
        names = [encoding.name for block in blocks for _, encoding in part_labels(block)]
        # Cut from the header that says base64, a label counts for a part that is ASCII, and does no harm.
        assert [name for name in names if name != "ISO-8859-7"] == ["KOI8-R", "windows-1257"]


@pytest.mark.parametrize("transfer", ["base64", "quoted-printable"])
def test_escaped_mail_is_shown_by_its_header(transfer):
    mailbox = message("Hello", "us-ascii", "7bit") + message("Γεια", "utf-8", transfer)
    assert mailbox[find_escaped_text(mailbox) :].startswith(f"Content-Transfer-Encoding: {transfer}".encode())


def test_rtf_is_escaped_text():
    assert find_escaped_text(b"\r\n{\\rtf1\\ansi caf\\'e9}") == 2


@pytest.mark.parametrize(
    "sample",
    [
        b"",
        b"id,note\n1,{\\rtf1}\n",
        b"Notes\nContent-Transfer-Encoding: base64\n",
        message("Content-Transfer-Encoding: base64", "utf-8"),
        message("Привет", "koi8-r", attachment=b"%PDF"),
    ],
)
def test_plain_text_is_not_escaped(sample):
    assert find_escaped_text(sample) is None

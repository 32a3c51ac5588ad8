"""The Content-Disposition of a form's part or of an origin's answer, as real programs write it."""

import re

from werkzeug.http import parse_options_header

_BACKSLASH = re.compile(r'\\([\\"])|\\')
_EXTENDED_NAME = re.compile(r";\s*filename\*\s*=[^;]+", re.IGNORECASE)


def disposition(header: bytes) -> dict[str, str]:
    """Returns the header's parameters, such as `name` and `filename`."""
    try:
        text = header.decode()
    except UnicodeDecodeError:
        text = header.decode("latin-1")  # older programs use their own code page, and this loses no byte
    # Most leave the backslashes of a Windows path bare, and Werkzeug would drop them.
    text = _BACKSLASH.sub(lambda match: "\\" + (match[1] or "\\"), text)
    parameters = parse_options_header(text)[1]
    if extended := _EXTENDED_NAME.search(text):  # RFC 6266 prefers it, wherever it stands
        parameters |= parse_options_header(f"attachment{extended[0]}")[1]
    return parameters

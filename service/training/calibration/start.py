"""Where the fit starts: the estimates in the catalogue, the list of languages and numbers.py."""

from typing import Any

from bytetell.detector.model import numbers
from bytetell.encodings.catalogue import CATALOGUE
from bytetell.encodings.languages import SHARE

_STRAY_USE = 0.002  # any language can turn up in any encoding: this often, times how common the encoding is
_MANY_LANGUAGES = 0.05  # of an encoding's files
# For `misfit.signs`: unlikely, unless the words cost more than the 3 or 4 nats a byte of real names.
_SIGN_WEIGHTS = [-4.0, 0.0, 0.0, 0.5, -1.5, -2.0, -1.5]
_RARE_SUPERSETS = {"Shift_JIS-2004": 0.01, "EUC-JIS-2004": 0.01}  # standards that few programs ever wrote


def starting_values(shapes: int) -> dict[str, Any]:
    shares = {language: share / sum(SHARE.values()) for language, share in SHARE.items()}
    encodings = {}
    for encoding in CATALOGUE:
        if encoding.use and encoding.kind != "escape":
            scale = _RARE_SUPERSETS.get(encoding.name, 1) / 100
            use = {language: share * scale for language, share in encoding.use.items()}
            overall = sum(share * shares[language] for language, share in use.items())
            encodings[encoding.name] = {"use": use, "stray": _STRAY_USE * overall, "many": _MANY_LANGUAGES}
    values = {name: value for name, value in vars(numbers.Fitted).items() if isinstance(value, float)}
    return {
        "numbers": values,
        "shapes": [0.0] * shapes,
        "unknown": dict.fromkeys(SHARE, _SIGN_WEIGHTS),
        "languages": shares,
        "encodings": encodings,
    }

"""Proof that this process can detect."""

from bytetell.detector import examine
from bytetell.options import Options

_TEXT = "Съешь же ещё этих мягких французских булок, да выпей чаю.\n"


def check_detector() -> None:
    """Makes a guess that needs the model, loading it if need be, and raises unless the guess is right."""
    encoding = examine([_TEXT.encode("cp1251")], Options()).encoding
    if encoding != "windows-1251":
        raise RuntimeError(f"The detector takes windows-1251 for {encoding}: the model is damaged.")

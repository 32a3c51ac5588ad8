"""The Python codec that reads an input, as chardet would name and filter it."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from typing import NoReturn

from bytetell.encodings.catalogue import ASCII, BY_NAME, Encoding, lookup
from bytetell.streams import Data
from bytetell.verdict import Verdict

Read = Callable[[], Iterator[bytes]]

# Other names of the same codec, by the name that `codecs.lookup` gives.
_CHARDET_SPELLINGS = {
    codecs.lookup(name).name: name
    for name in (
        *("UTF-8-SIG", "UTF-16", "UTF-32", "KOI8-R", "TIS-620", "KZ1048", "IBM855", "IBM866", "CP874"),
        *("MacRoman", "MacCyrillic", "MacGreek", "MacIceland", "MacLatin2", "MacTurkish"),
        *("CP932", "CP949", "GB18030", "EUC-JP", "Johab", "HZ-GB-2312", "ISO-2022-JP", "ISO-2022-KR"),
        *(f"Windows-{number}" for number in range(1250, 1258)),
        *(f"ISO-8859-{number}" for number in (1, 2, 5, 6, 7, 8, 9, 13)),
    )
}
# chardet's usual name for these is another codec, which reads some of their characters wrongly or not at all.
_CHARDET_RELATIVES = {
    "cp932": "SHIFT_JIS",
    "cp949": "EUC-KR",
    "cp950": "Big5",
    "big5hkscs": "Big5",
    "gbk": "GB18030",
}

# chardet's filters take each of these for the wider codec.
_FAMILIES = {
    "big5": "big5hkscs",
    "cp950": "big5hkscs",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "shift_jis_2004",
    "euc_jp": "euc_jis_2004",
    "iso2022_jp": "iso2022_jp_2",
    "iso8859-11": "tis-620",
    "cp037": "cp1140",
}
# To its filters, the codec that drops a mark is another encoding.
_DROPPING_THE_MARK = {
    "utf-8": "utf-8-sig",
    **{f"utf-{bits}-{order}": f"utf-{bits}" for bits in (16, 32) for order in ("le", "be")},
}
_OWN_PREFIX = "bytetell_"


def spelt(codec: str, *, as_chardet: bool) -> str:
    """Returns chardet's spelling of the codec's name, or else Python's."""
    name = codecs.lookup(codec).name
    return _CHARDET_SPELLINGS.get(name, codec) if as_chardet else name


def _family(name: str) -> str:
    """Returns what a name stands for in chardet's filters, or raises ValueError."""
    name = "utf-8-sig" if name.lower() == "utf-8-bom" else name.removeprefix(_OWN_PREFIX)
    try:
        codec = codecs.lookup(name).name
    except LookupError:
        # IANA gives each encoding an alias that starts with `cs`.
        if not (encoding := lookup(name) or lookup(name.lower().removeprefix("cs"))):
            raise ValueError(f"Unknown encoding {name!r}") from None
        codec = codecs.lookup(encoding.names.python).name if encoding.names.python else encoding.name
    return _FAMILIES.get(codec, codec).lower()


def _families(names: Iterable[str] | None, keyword: str) -> frozenset[str] | None:
    if names is None:
        return None
    if families := frozenset(map(_family, names.split(",") if isinstance(names, str) else names)):
        return families
    raise ValueError(f"{keyword} is empty. Leave it out, or pass None.")


class Filter:
    """`include_encodings` and `exclude_encodings`. They limit the names that are returned."""

    def __init__(self, include: Iterable[str] | None, exclude: Iterable[str] | None) -> None:
        self._include = _families(include, "include_encodings")
        self._exclude = _families(exclude, "exclude_encodings") or frozenset()

    def allows(self, codec: str) -> bool:
        """Whether the name may be returned."""
        family = _family(codec)
        return family not in self._exclude and (self._include is None or family in self._include)

    def rules_out(self) -> frozenset[Encoding]:
        """Returns the encodings that none of the allowed names can stand for."""
        if self._include is None and not self._exclude:
            return frozenset()
        # CESU-8 would stand in for an excluded UTF-8, as it reads nearly all of it alike.
        barred = () if self.allows("utf-8") else (BY_NAME["CESU-8"],)
        nameless = (
            each for each in BY_NAME.values() if not any(map(self.allows, _names(each) or [each.name]))
        )
        return frozenset([*barred, *nameless])


def _names(encoding: Encoding) -> list[str]:
    """Returns the Python codecs that may read the encoding, its own first."""
    own = encoding.names.python or ""
    return list(filter(None, (own, _CHARDET_RELATIVES.get(own), _DROPPING_THE_MARK.get(own))))


def rival_codec(encoding: Encoding, allowed: Filter) -> str | None:
    """Returns an allowed codec for a reading that did not win."""
    return next(filter(allowed.allows, _names(encoding)[:1] or [_own_codec(encoding)]), None)


def best_codec(
    verdict: Verdict, read: Read, allowed: Filter, *, superset: bool, as_chardet: bool
) -> str | None:
    """Returns the allowed name that chardet would use if it gives the right text, else one that does."""
    same_text = [BY_NAME[name] for name in (verdict.encoding, *verdict.equivalents) if name]
    encoding = same_text[0]
    usual = verdict.names.python if verdict.names else None
    if any(note.code == "vendor_characters" for note in verdict.notes):
        usual = None

    def candidates() -> Iterator[str | None]:
        """Yields names that read the input rightly. It is lazy, since a check decodes all of the input."""
        if ASCII in same_text and not verdict.bom:
            yield "cp1252" if superset else None
            yield "ascii"
        if usual and superset and encoding.has_table:
            yield from (each.names.python for each in same_text if each.name.startswith("windows-"))
        relative = usual and as_chardet and not superset and _CHARDET_RELATIVES.get(usual)
        yield relative if relative and _agrees(relative, encoding, read) else None
        yield usual
        others = (codec for each in same_text for codec in _names(each) if allowed.allows(codec))
        yield from (codec for codec in others if _agrees(codec, encoding, read))
        yield None if usual else _own_codec(encoding)

    return next((codec for codec in candidates() if codec and allowed.allows(codec)), None)


def _agrees(codec: str, encoding: Encoding, read: Read) -> bool:
    """Whether Python's codec reads the input, and as the same text as bytetell's decoder."""
    try:
        return _digest(codecs.getincrementaldecoder(codec)(), read) == _digest(
            encoding.decoder("strict"), read
        )
    except UnicodeError:
        return False


def _digest(decoder: codecs.IncrementalDecoder, read: Read) -> bytes:
    """Stands for the text, which may be too long to keep."""
    digest = sha256()
    for chunk in read():
        digest.update(decoder.decode(chunk).encode())
    digest.update(decoder.decode(b"", True).encode())
    return digest.digest()


def _normalised(name: str) -> str:
    return name.lower().replace("-", "_")


@cache
def _own_codec(encoding: Encoding) -> str:
    """Registers bytetell's decoder as a codec, for text that none of Python's reads rightly.

    It has the encoding's standard name, which other programs know too, unless a codec has that already.
    """
    name = encoding.name
    with suppress(LookupError):
        codecs.lookup(name)
        name = _OWN_PREFIX + _normalised(name)

    def decode(data: Data, errors: str = "strict") -> tuple[str, int]:
        return encoding.decoder(errors).decode(bytes(data), True), len(data)

    def encode(text: str, errors: str = "strict") -> NoReturn:
        raise UnicodeError(f"{name} only decodes")

    def decoder(errors: str = "strict") -> codecs.IncrementalDecoder:
        return encoding.decoder(errors)

    codec = codecs.CodecInfo(encode, decode, None, None, codecs.IncrementalEncoder, decoder, name)  # type: ignore[arg-type]
    codecs.register(lambda wanted: codec if _normalised(wanted) == _normalised(name) else None)
    return name

"""UTF-7. Python's decoder reads a long run again with each block, and lets half a surrogate pair through."""

import binascii
import codecs
import re

from bytetell.encodings.decoders import SURROGATE, Decoder

_PLAIN = re.compile(rb"[^+\x80-\xff]+")
_BASE64 = re.compile(rb"[A-Za-z0-9+/]*")
# Such a run is held back whole, so that its characters come with all their bytes.
_SHORT_UNFINISHED_RUN = re.compile(rb"\+[A-Za-z0-9+/]{0,256}\Z")
_GROUP = 8  # base64 digits, which hold three code units exactly
# The mode is 0 outside a run of base64. Inside, it is this, or a high surrogate that awaits its other half.
_IN_RUN = 1


class Utf7Decoder(Decoder):
    """An error inside a run is placed at the plus sign that opens it."""

    _run_start = 0  # as an offset from the first byte given

    def _read(self, data: bytes, final: bool) -> tuple[str, int]:
        texts, at, may_hurry = [], 0, True
        while at < len(data) or (final and self._mode):
            if self._mode:
                text, end = self._in_run(data, at, final)
                if self._mode and end == at:
                    break
            elif may_hurry:
                text, end = _whole_runs(data, at)
                may_hurry = False
            elif not final and _SHORT_UNFINISHED_RUN.match(data, at):
                break
            else:
                text, end = self._outside_run(data, at)
            texts.append(text)
            at = end
        return "".join(texts), at

    def _outside_run(self, data: bytes, at: int) -> tuple[str, int]:
        if plain := _PLAIN.match(data, at):
            return plain[0].decode(), plain.end()
        first, second = data[at : at + 1], data[at + 1 : at + 2]
        if first + second == b"+-":
            return "+", at + 2
        if first == b"+" and _BASE64.fullmatch(second):
            self._mode, self._run_start = _IN_RUN, self._offset + at
            return "", at + 1
        return self._replacement(data, at, first), at + 1

    def _in_run(self, data: bytes, at: int, final: bool) -> tuple[str, int]:
        """Reads to the end of the run or, if it goes on in the next block, its whole groups."""
        digits = _BASE64.match(data, at)[0]  # type: ignore[index]  # it matches nothing too
        goes_on = at + len(digits) == len(data) and not final
        if goes_on:
            digits = digits[: len(digits) - len(digits) % _GROUP]
        unit_count, spare_bits = divmod(6 * len(digits), 16)
        bits = binascii.a2b_base64(digits + b"A" * (-len(digits) % 4))
        units = (b"" if self._mode == _IN_RUN else self._mode.to_bytes(2)) + bits[: 2 * unit_count]
        self._mode = _IN_RUN if goes_on else 0
        if goes_on and b"\xd8" <= units[-2:] < b"\xdc":
            units, self._mode = units[:-2], int.from_bytes(units[-2:])
        text, end = self._characters(data, units), at + len(digits)
        if spare_bits >= 6 or any(bits[2 * unit_count :]):  # more than padding is left over
            text += self._replacement(data, self._run_start - self._offset, digits[-(spare_bits // 6 or 1) :])
        return text, end + (not goes_on and data.startswith(b"-", end))

    def _characters(self, data: bytes, units: bytes) -> str:
        def lone(half: re.Match[str]) -> str:
            return self._replacement(data, self._run_start - self._offset, ord(half[0]).to_bytes(2))

        return SURROGATE.sub(lone, units.decode("utf-16-be", "surrogatepass"))


def _whole_runs(data: bytes, at: int) -> tuple[str, int]:
    """Python's quick reading up to the last unfinished run, or nothing if there is an error in that."""
    try:
        text, used = codecs.utf_7_decode(data[at:], "strict", False)
    except UnicodeDecodeError:
        return "", at
    return ("", at) if SURROGATE.search(text) else (text, at + used)

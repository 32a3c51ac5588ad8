"""Incremental decoders for where Python's own are missing or can fail."""

import codecs
import re

# Python's UTF-7 decoder is the only one that lets half a surrogate pair through. UTF-8 cannot hold it.
SURROGATE = re.compile("[\ud800-\udfff]")


class TableDecoder(codecs.IncrementalDecoder):
    def __init__(self, table: str, errors: str) -> None:
        super().__init__(errors)
        self.table = table

    def decode(self, input: bytes, final: bool = False) -> str:  # type: ignore[override]
        return codecs.charmap_decode(input, self.errors, self.table)[0]


class Iso2022Decoder(codecs.IncrementalDecoder):
    """Python's raises on two kinds of bad escape whatever `errors` says. Here they are ordinary errors."""

    def __init__(self, codec: codecs.CodecInfo, errors: str) -> None:
        super().__init__(errors)
        self._decoder = codec.incrementaldecoder(errors)

    def getstate(self) -> tuple[bytes, int]:
        return self._decoder.getstate()

    def setstate(self, state: tuple[bytes, int]) -> None:
        self._decoder.setstate(state)

    def decode(self, input: bytes, final: bool = False) -> str:  # type: ignore[override]
        pending, mode = self.getstate()
        try:
            return self._decoder.decode(input, final)
        except RuntimeError:  # a single shift into a set that has none
            input = (pending + input).replace(b"\x1bN", b"\x80\x80")
        except UnicodeError as problem:  # the input ends in an escape longer than any real one
            if "pending buffer overflow" not in str(problem) or final:
                raise
            input, final = pending + input, True
        self.setstate((b"", mode))
        return self.decode(input, final)

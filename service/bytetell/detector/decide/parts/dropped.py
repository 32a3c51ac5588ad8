"""Finds garbled UTF-8 from which the misreading program dropped bytes, so that mending it is not enough."""

import re

from bytetell.detector.decide.chains import FLATTENED, Chain, chain_of, inverse
from bytetell.detector.decide.parts.tracks import Track
from bytetell.detector.facts import Place
from bytetell.encodings.catalogue import UTF8

# In the bytes that garbled words stand for: a character that can be mended, and one that has lost its end.
_WHOLE = re.compile(
    rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|"
    + b"|".join(each.encode()[:-1] + b" " for each in FLATTENED)
)
_CUT = rb"[\xc2-\xf4][\x80-\xbf]{0,2}"
_CUT_BESIDE_WHOLE = re.compile(rb"\0[A-Za-z]*%b(?!\Z)|%b[A-Za-z]*\0" % (_CUT, _CUT))


def find_dropped_bytes(tracks: list[Track]) -> Place | None:
    """Where a misreading program dropped the bytes that its page lacks, and so cut some characters short.

    That shows in a cut character inside a mended word, or in unmended words that have nothing but those.
    """
    for track in tracks:
        chain = track.chain
        if not (track.changed and chain.written_in is UTF8 and chain.misreadings[-1].read_as.has_table):
            continue
        before = chain_of(chain.encoding, chain.misreadings[:-1])
        own = _misread_bytes(track, before, chain)
        if any(_CUT_BESIDE_WHOLE.search(_WHOLE.sub(b"\0", word)) for word in own):
            return track.first_change
        leads = {whole[0] for word in own for whole in _WHOLE.findall(word)}
        for other in tracks:
            if other.chain == before and (
                left := _WHOLE.sub(b"", b"\n".join(_misread_bytes(other, before, chain)))
            ):
                cut = re.findall(_CUT, left)
                if cut and re.sub(_CUT, b"", left).isascii() and leads.issuperset(each[0] for each in cut):
                    return other.first
    return None


def _misread_bytes(track: Track, before: Chain, chain: Chain) -> list[bytes]:
    """A track's words as the bytes that `chain` takes them for at its last step. FF is for no byte."""
    codes = inverse(chain.misreadings[-1].read_as)
    texts = (before.reading.text(b"\n".join(track.digest.excerpts)) or "").split("\n")
    return [bytes(p if p < 0x80 else codes[min(p, 0xFFFF)] or 0xFF for p in map(ord, text)) for text in texts]

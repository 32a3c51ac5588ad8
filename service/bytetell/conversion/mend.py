"""Mends text that is already decoded, by the same path as a conversion."""

import re

from bytetell.conversion.decode import MARK
from bytetell.detector.decide.chains import chain_of
from bytetell.detector.decide.parts.finder import PathFinder
from bytetell.detector.decide.pieces import safe_end
from bytetell.detector.decide.priors import Hints, priors_for
from bytetell.detector.decide.scans import BLOCK_SIZE
from bytetell.detector.facts import Place
from bytetell.detector.model import knowledge
from bytetell.encodings.catalogue import UTF8
from bytetell.kernel.counts import count_high
from bytetell.kernel.rendered import Rendered
from bytetell.kernel.words import Words
from bytetell.options import Options

_AS_UTF8 = Options(encoding=UTF8)
_MOST_PASSES = 4  # mending one fault may uncover another; more than two passes are rarely needed


def ungarble(text: str) -> str:
    """`text` with its misreadings undone, such as `KÃ¶ln` for `Köln`. All other text is left alone."""
    if not isinstance(text, str):
        raise TypeError(f"ungarble mends a str, not {type(text).__name__}")
    if text.isascii():
        return text
    try:
        data = text.encode()
    except UnicodeEncodeError:  # lone surrogates stay, and the text between them is mended
        return re.sub("[^\ud800-\udfff]+", lambda stretch: ungarble(stretch[0]), text)
    is_marked = data.startswith(MARK)
    for _ in range(_MOST_PASSES):
        if (mended := _mended(data)) == data:
            break
        data = mended
    return data.decode() if is_marked else data.decode().lstrip("\ufeff")


def _mended(data: bytes) -> bytes:
    priors = priors_for(knowledge(), _AS_UTF8, Hints())
    finder = PathFinder(priors.knowledge.scorer(), priors, is_bytewise=False)
    blocks, at = [], 0
    while at < len(data):
        block = data[at : at + BLOCK_SIZE]
        block = block[: safe_end(block, UTF8)] if at + BLOCK_SIZE < len(data) else block
        at += len(block)
        high_bytes, words = count_high(block), None
        if high_bytes and not finder.tracks:
            words, plain = Words(block), chain_of(UTF8)
            finder.begin(words, priors.only(UTF8, plain.reading), high_bytes, b"", plain)
            finder.current.is_fixed = True
        blocks.append(
            (block, finder.follow(block, Place(0, 1), high_bytes, words, None, True) if high_bytes else b"")
        )
    if len(finder.tracks) == 1:
        return data
    finder.finish()
    chains = [track.final.chain for track in finder.tracks]
    readings = [(chain.as_it_is() if chain.is_lossy else chain).reading for chain in chains]
    return b"".join(
        Rendered(Words(block), labels, readings).utf8 if isinstance(labels, bytes) and labels else block
        for block, labels in blocks
    )

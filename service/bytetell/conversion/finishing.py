"""What is done to decoded text so that it loads: its accents are composed, and its lines ended."""

from collections.abc import Iterator

from bytetell.conversion import line_endings
from bytetell.conversion.accents import composed
from bytetell.encodings.catalogue import BY_NAME
from bytetell.options import Options
from bytetell.verdict import Verdict


def finished(texts: Iterator[bytes], verdict: Verdict, options: Options) -> Iterator[bytes]:
    """The UTF-8 text of an input with this verdict, with the accents and line endings of the output."""
    encoding = BY_NAME[str(verdict.encoding)]
    sources = [encoding]
    if options.errors == "repair":
        sources += [BY_NAME[part.encoding] for part in verdict.parts]
    if options.ungarble and verdict.garbled:
        sources.append(BY_NAME[verdict.garbled.written_in])
    if any(source.has_separate_accents for source in sources):
        texts = composed(texts)
    if options.line_endings == "keep" or (options.line_endings == "auto" and not encoding.is_ebcdic):
        return texts
    return line_endings.rewrite(texts, options.line_endings, next_line=encoding.is_ebcdic)

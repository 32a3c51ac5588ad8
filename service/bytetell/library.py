"""The public functions."""

from typing import Unpack

from bytetell.detector import examine
from bytetell.files.content import judge, prepare
from bytetell.options import ConvertKeywords, DetectKeywords, Options, parse_options
from bytetell.streams import Data, Source, Writable, check_target, chunks_of, split, write_all
from bytetell.verdict import Verdict

_DEFAULTS = Options()


def detect(data: Data, **options: Unpack[DetectKeywords]) -> Verdict:
    """How `data` is encoded, judged from its first 64 KB unless `scan="full"`."""
    if not options and type(data) is bytes:
        return examine((data,), _DEFAULTS)
    return judge(split(data), parse_options(options))


def detect_stream(source: Source, **options: Unpack[DetectKeywords]) -> Verdict:
    """How a binary file or an iterable of chunks is encoded, judged from all of it, in constant memory."""
    return judge(chunks_of(source), parse_options({**options, "scan": options.get("scan") or "full"}))


def convert(source: Source, target: Writable, **options: Unpack[ConvertKeywords]) -> Verdict:
    """Writes `source` to the binary file `target` as UTF-8, and returns the verdict on `source`.

    Nothing is written unless all of it can be converted as the options ask.
    """
    check_target(target)
    with prepare(chunks_of(source), parse_options(options, converting=True)) as conversion:
        write_all(target, conversion.chunks())
        return conversion.verdict

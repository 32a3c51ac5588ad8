"""The public functions, and `judge`, which the service and the command share with them."""

from collections.abc import Iterable
from typing import Unpack

from bytetell.conversion import prepare_conversion
from bytetell.detector import examine
from bytetell.detector.options import ConvertKeywords, DetectKeywords, Options, parse_options
from bytetell.streams import Data, Pause, Source, Writable, check_target, chunks_of, pausing, split, write_all
from bytetell.unpack import unpack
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
    with prepare_conversion(chunks_of(source), parse_options(options, converting=True)) as conversion:
        write_all(target, conversion.chunks())
        return conversion.verdict


def judge(
    chunks: Iterable[bytes], options: Options, *, unpack_limit: int | None = None, pause: Pause | None = None
) -> Verdict:
    """The verdict on a stream. `pause` is called while unpacking, which can go long without reading."""
    return examine(pausing(unpack(chunks, unpack_limit), pause) if options.unpack else chunks, options)

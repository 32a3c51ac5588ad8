"""Options as they come over HTTP. The schemas give them their types; `parse_options` judges them."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, get_args
from urllib.parse import parse_qs

from marshmallow import INCLUDE, Schema, ValidationError, fields

from bytetell.errors import Error
from bytetell.options import ErrorMode, Options, Scan, parse_options
from bytetell.server.schemas import about
from bytetell.server.sources.location import Location


class _Strings(fields.List[str]):
    """A list of strings, or one comma-separated string."""

    def __init__(self, **keywords: Any) -> None:
        super().__init__(fields.String(), **keywords)

    def _deserialize(self, value: Any, *arguments: Any, **keywords: Any) -> list[str | None]:
        return super()._deserialize([value] if isinstance(value, str) else value, *arguments, **keywords)


class DetectOptionsSchema(Schema):
    class Meta:
        unknown = INCLUDE  # for parse_options to refuse by name

    fallback = fields.String(
        **about(
            "Your local code page. It wins where the bytes cannot decide, and is favoured in a close guess."
        )
    )
    include = _Strings(**about("Consider only these encodings. Comma-separated or repeated."))
    exclude = _Strings(**about("Never answer with these encodings. Comma-separated or repeated."))  # type: ignore[assignment]
    language = _Strings(**about("ISO 639-1 codes that the text is probably in. A prior, never a filter."))
    charset = fields.String(
        **about("What the transport declared. Defaults to the charset of the request, part or response.")
    )
    explain = fields.Boolean(**about("Add `explanation` to the verdict.", default=False))
    scan = fields.String(
        **about("Examine the first 64 KB, or every byte.", enum=list(get_args(Scan)), default="sample")
    )
    unpack = fields.Boolean(**about("Look inside gzip, bzip2 and xz.", default=False))


class ConvertOptionsSchema(DetectOptionsSchema):
    scan = fields.String(**about("No effect: a conversion always scans in full.", enum=list(get_args(Scan))))
    encoding = fields.String(**about("Skip detection and decode as this."))
    errors = fields.String(
        **about(
            "What to do with an undecodable byte: refuse the input, write U+FFFD, "
            "or read it in the code page that fits it.",
            enum=list(get_args(ErrorMode)),
            default="strict",
        )
    )
    min_confidence = fields.Float(**about("Refuse a guess that is less certain.", minimum=0, maximum=1))


class UrlRequestSchema(DetectOptionsSchema):
    url = fields.String(required=True, **about("An http or https URL. Its path and query go out unchanged."))


_DETECT, _CONVERT, _URL_REQUEST = DetectOptionsSchema(), ConvertOptionsSchema(), UrlRequestSchema()


def _load(schema: Schema, given: Mapping[str, object], fallback: str | None) -> dict[str, Any]:
    try:
        return {"fallback": fallback, **schema.load(given)}
    except ValidationError as error:
        name, messages = next(iter(error.messages_dict.items()))
        message = messages[0] if isinstance(messages, list) else "Not a list of strings."
        raise Error("invalid_option", f"Option {name!r}: {message}") from None


@lru_cache(maxsize=256)  # a pipeline sends the same few queries over and over
def query_options(query: bytes, fallback: str | None, *, converting: bool = False) -> Options:
    schema = _CONVERT if converting else _DETECT
    given: dict[str, object] = {}
    for name, values in parse_qs(query.decode(errors="replace"), keep_blank_values=True).items():
        is_list = isinstance(schema.fields.get(name), _Strings)
        if len(set(values)) > 1 and not is_list:
            raise Error("invalid_option", f"Option {name!r} is given more than once, with different values.")
        given[name] = values if is_list else values[0]
    return parse_options(_load(schema, given, fallback), converting=converting)


def url_request(document: object, fallback: str | None) -> tuple[Location, Options]:
    """The URL and the options of a parsed JSON body. A null is an option left unset."""
    if not isinstance(document, dict):
        raise Error("invalid_option", "The body must be a JSON object with a 'url'.")
    keywords = _load(
        _URL_REQUEST, {name: value for name, value in document.items() if value is not None}, fallback
    )
    try:
        location = Location.parse(keywords.pop("url"))
    except ValueError as problem:
        raise Error("invalid_option", f"Option 'url' {problem}.") from None
    return location, parse_options(keywords)

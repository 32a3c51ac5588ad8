"""Options as they come over HTTP. The schemas give them their types; `parse_options` judges them."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, cast
from urllib.parse import parse_qs

from marshmallow import INCLUDE, Schema, ValidationError, fields

from bytetell.encodings.catalogue import Encoding
from bytetell.errors import Error
from bytetell.options import (
    CONVERT_OPTIONS,
    DETECT_OPTIONS,
    VALUE_OPTIONS,
    Option,
    Options,
    parse_options,
    parse_value_options,
)
from bytetell.server.schemas import about
from bytetell.server.sources.location import Location

MAX_VALUES = 100_000


class _Strings(fields.List[str]):
    """A list of strings, or one comma-separated string."""

    def __init__(self, **keywords: Any) -> None:
        super().__init__(fields.String(), **keywords)

    def _deserialize(self, value: Any, *arguments: Any, **keywords: Any) -> list[str | None]:
        return super()._deserialize([value] if isinstance(value, str) else value, *arguments, **keywords)


class _WholeNumber(fields.Integer):
    """Takes a query's digits, and never rounds a fraction in JSON."""

    def _deserialize(self, value: Any, *arguments: Any, **keywords: Any) -> int:
        return super()._deserialize(str(value), *arguments, **keywords)


def _field(option: Option) -> fields.Field[Any]:
    match option.kind:
        case "string":
            return fields.String(**about(option.help))
        case "list":
            return _Strings(**about(f"{option.help} Comma-separated or repeated."))
        case "flag":
            return fields.Boolean(**about(option.help, default=option.default))
        case "choice":
            return fields.String(**about(option.help, enum=list(option.choices), default=option.default))
        case "probability":
            return fields.Float(**about(option.help, minimum=0, maximum=1))
        case "count":
            return _WholeNumber(**about(option.help, minimum=1))


def _schema(name: str, options: Mapping[str, Option], **others: fields.Field[Any]) -> Schema:
    declared = {key: _field(option) for key, option in options.items()}
    for field in declared.values():
        field.allow_none = bool(others)  # in a JSON body, a null is an option left unset
    return Schema.from_dict(others | declared, name=name)()


def _url() -> fields.String:
    return fields.String(required=True, **about("An http or https URL. Its path and query go out unchanged."))


_FILENAME_ENCODING = CONVERT_OPTIONS["encoding"]._replace(
    help="Decode the members' names as this, where the archive does not mark them as UTF-8."
)

DETECT_QUERY = _schema("DetectOptions", DETECT_OPTIONS)
CONVERT_QUERY = _schema("ConvertOptions", CONVERT_OPTIONS)
_FOR_EACH_MEMBER = {name: option for name, option in DETECT_OPTIONS.items() if name != "member"}
ARCHIVE_QUERY = _schema("ArchiveOptions", _FOR_EACH_MEMBER | {"filename_encoding": _FILENAME_ENCODING})
DETECT_URL_BODY = _schema("UrlRequest", DETECT_OPTIONS, url=_url())
CONVERT_URL_BODY = _schema("ConvertUrlRequest", CONVERT_OPTIONS, url=_url())
MEND_BODY = _schema(
    "MendRequest",
    VALUE_OPTIONS,
    values=fields.List(
        fields.String(allow_none=True),
        required=True,
        **about("Short texts with one origin, such as a column. At most 16 MiB in all.", maxItems=MAX_VALUES),
    ),
)


def _load(schema: Schema, given: Mapping[str, object], fallback: str | None) -> dict[str, Any]:
    try:
        # Unknown names pass, for `parse_options` to refuse with the list of known ones.
        return {"fallback": fallback, **schema.load(given, unknown=INCLUDE)}
    except ValidationError as error:
        name, messages = next(iter(error.messages_dict.items()))
        message = messages[0] if isinstance(messages, list) else "Not a list of strings."
        raise Error("invalid_option", f"Option {name!r}: {message}") from None


def _load_query(schema: Schema, query: bytes, fallback: str | None) -> dict[str, Any]:
    given: dict[str, object] = {}
    for name, values in parse_qs(query.decode(errors="replace"), keep_blank_values=True).items():
        is_list = isinstance(schema.fields.get(name), _Strings)
        if len(set(values)) > 1 and not is_list:
            raise Error("invalid_option", f"Option {name!r} is given more than once, with different values.")
        given[name] = values if is_list else values[0]
    return _load(schema, given, fallback)


@lru_cache(maxsize=256)  # a pipeline sends the same few queries over and over
def query_options(query: bytes, fallback: str | None, *, converting: bool = False) -> Options:
    keywords = _load_query(CONVERT_QUERY if converting else DETECT_QUERY, query, fallback)
    return parse_options(keywords, converting=converting)


def archive_options(query: bytes, fallback: str | None) -> tuple[Options, Encoding | None]:
    """The options for each member, and the encoding of the members' names if it is given."""
    keywords = _load_query(ARCHIVE_QUERY, query, fallback)
    if "member" in keywords:
        raise Error(
            "invalid_option", "Option 'member' belongs to /v1/detect. This route judges every member."
        )
    name = keywords.pop("filename_encoding", None)
    try:
        encoding = None if name is None else cast(Encoding, _FILENAME_ENCODING.parse(name))
    except ValueError as problem:
        raise Error("invalid_option", f"Option 'filename_encoding': {problem}.") from None
    return parse_options(keywords), encoding


def url_request(
    document: object, fallback: str | None, *, converting: bool = False
) -> tuple[Location, Options]:
    """The URL and the options of a parsed JSON body. A null is an option left unset."""
    if not isinstance(document, dict):
        raise Error("invalid_option", "The body must be a JSON object with a 'url'.")
    given = {name: value for name, value in document.items() if value is not None}
    keywords = _load(CONVERT_URL_BODY if converting else DETECT_URL_BODY, given, fallback)
    try:
        location = Location.parse(keywords.pop("url"))
    except ValueError as problem:
        raise Error("invalid_option", f"Option 'url' {problem}.") from None
    return location, parse_options(keywords, converting=converting)


def mend_request(document: object, fallback: str | None) -> tuple[list[str | None], Options]:
    """The values and the options of a parsed JSON body. A null is an option left unset."""
    if not isinstance(document, dict) or not isinstance(values := document.get("values"), list):
        raise Error("invalid_option", "The body must be a JSON object with a list of 'values'.")
    if len(values) > MAX_VALUES:
        raise Error("too_large", f"The body has {len(values):,} values, over the limit of {MAX_VALUES:,}.")
    for number, value in enumerate(values):  # the schema would take far longer, and not name the place
        if value is not None and not isinstance(value, str):
            raise Error("invalid_option", f"Option 'values': item {number} is neither a string nor null.")
    given = {name: value for name, value in document.items() if value is not None}
    keywords = _load(MEND_BODY, {**given, "values": ()}, fallback)
    del keywords["values"]
    return values, parse_value_options(keywords)

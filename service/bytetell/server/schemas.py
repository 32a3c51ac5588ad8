"""What the service answers. The contract is made from these schemas, and a test holds the JSON to them."""

from typing import Any, get_args

from marshmallow import Schema, fields

from bytetell.results import ValueStatus
from bytetell.verdict import Basis, DeclarationSource, Ending, Kind, NoteCode, Severity


def about(description: str, **keywords: Any) -> dict[str, Any]:
    """A field's keywords for its OpenAPI description."""
    return {"metadata": {"description": description, **keywords}}


def _always(description: str, **keywords: Any) -> dict[str, Any]:
    return {"required": True, **about(description, **keywords)}


def _or_null(description: str) -> dict[str, Any]:
    return {"allow_none": True, **_always(description)}


def _choice(literal: object, description: str) -> fields.String:
    return fields.String(**_always(description, enum=list(get_args(literal))))


def _many(schema: type[Schema], description: str) -> fields.Nested:
    return fields.Nested(schema, many=True, **_always(description))


def _probability(description: str) -> fields.Float:
    return fields.Float(**_always(description, minimum=0, maximum=1))


class NamesSchema(Schema):
    python = fields.String(**_or_null("For `open` and pandas."))
    iconv = fields.String(**_or_null("For `iconv -f`."))
    java = fields.String(**_or_null("For `Charset.forName`."))
    whatwg = fields.String(**_or_null("For `TextDecoder`, in browsers and Node."))
    postgresql = fields.String(**_or_null("For the ENCODING of COPY."))
    windows = fields.Integer(**_or_null("The code page number, for Windows and .NET."))


class AlternativeSchema(Schema):
    encoding = fields.String(**_always("An encoding that gives a different text."))
    confidence = _probability("The probability that it is the right one.")


class BomSchema(Schema):
    encoding = fields.String(**_always("The encoding that the mark stands for."))
    count = fields.Integer(**_always("How many marks there are."))
    bytes = fields.Integer(**_always("How many bytes to skip."))


class DeclaredSchema(Schema):
    source = _choice(DeclarationSource, "Where the declaration stands.")
    label = fields.String(**_always("The name as it was written."))
    encoding = fields.String(**_or_null("What the label means; null if it names no encoding."))
    honoured = fields.Boolean(**_always("Whether the verdict follows it."))


class NoteSchema(Schema):
    code = _choice(NoteCode, "Stable. Later releases may add codes.")
    severity = _choice(Severity, "A warning says that the text may come out wrong.")
    message = fields.String(**_always("For a person to act on."))
    count = fields.Integer(**_or_null("How often it occurs."))
    offset = fields.Integer(**_or_null("The first place, in bytes from the start of the input."))
    line = fields.Integer(**_or_null("The line of the first place, from 1."))


class SampleSchema(Schema):
    bytes = fields.Integer(**_always("How many bytes were examined."))
    complete = fields.Boolean(**_always("Whether that was all of the input."))


class LineEndingsSchema(Schema):
    lf = fields.Integer(**_always("Lines that end in LF, or in EBCDIC's NL."))
    crlf = fields.Integer(**_always("Lines that end in CR LF."))
    cr = fields.Integer(**_always("Lines that end in CR alone."))


class TextSchema(Schema):
    lines = fields.Integer(**_always("Lines, the last with or without an ending."))
    characters = fields.Integer(**_always("Characters, without line endings."))
    longest_line = fields.Integer(**_always("Characters in the longest line."))
    high_bytes = fields.Integer(**_always("Bytes above 7F."))
    tabs = fields.Integer(**_always("Tab characters."))
    form_feeds = fields.Integer(**_always("Form feed characters."))
    line_endings = fields.Nested(LineEndingsSchema, **_always("How many lines end in each way."))


class PartSchema(Schema):
    encoding = fields.String(**_always("The encoding of this part."))
    names = fields.Nested(NamesSchema, **_always("Its name in each runtime."))
    confidence = _probability("The probability that it gives this part's text.")
    bytes = fields.Integer(**_always("How many bytes of the input are in it."))
    offset = fields.Integer(**_always("Its first byte, from the start of the input."))
    lines = fields.List(
        fields.List(fields.Integer(), metadata={"minItems": 2, "maxItems": 2}),
        **_always("Its first 100 ranges of lines, each first to last. ASCII lines belong to no part."),
    )


class GarbledSchema(Schema):
    written_in = fields.String(**_always("The encoding that the text was written in."))
    read_as = fields.List(fields.String(), **_always("What it was misread as, one for each layer."))
    confidence = _probability("The probability that the text is garbled so.")


class ByteRowSchema(Schema):
    byte = fields.String(**_always("A byte above 7F, in hex."))
    count = fields.Integer(**_always("How often it occurs."))
    characters = fields.Dict(
        fields.String(),
        fields.String(allow_none=True),
        **_always("Its character in each leading candidate; null where it is none by itself."),
    )


class PassageSchema(Schema):
    line = fields.Integer(**_always("The line that it stands in."))
    text = fields.String(**_always("A stretch of that line."))


class PreviewSchema(Schema):
    encoding = fields.String(**_always("A leading candidate; the winner comes first."))
    confidence = _probability("The probability that it is the right one.")
    names = fields.Nested(NamesSchema, **_always("Its name in each runtime."))
    passages = _many(PassageSchema, "The same passages in every preview.")


class CharacterSchema(Schema):
    column = fields.Integer(**_always("In code points, from 1."))
    character = fields.String(**_always("A character beyond ASCII."))
    bytes = fields.String(**_always("Its bytes, in hex."))


class LineSchema(Schema):
    number = fields.Integer(**_always("From 1."))
    text = fields.String(**_always("The line, without its ending."))
    truncated = fields.Boolean(**_always("Whether `text` is only the start of the line."))
    ending = fields.String(allow_none=True, **_always("Null if it has none.", enum=[*get_args(Ending), None]))
    characters = _many(CharacterSchema, "The characters beyond ASCII.")


class ChangeSchema(Schema):
    line = fields.Integer(**_always("The line that the word stands in."))
    before = fields.String(**_always("The word as the input has it."))
    after = fields.String(**_or_null("The word mended; null where too much is lost."))


class ExcerptSchema(Schema):
    offset = fields.Integer(**_always("In bytes from the start of the input."))
    line = fields.Integer(**_always("The line of that byte."))
    before = fields.String(**_always("The text before it, starting with `…` if the line is cut."))
    character = fields.String(**_always("The character at the offset; empty at the end of the input."))
    bytes = fields.String(**_always("That character's bytes, in hex."))
    after = fields.String(**_always("The text after it, ending with `…` if the line is cut."))


class PaddingSchema(Schema):
    byte = fields.String(**_always("`00` for NUL, or `1A` for Ctrl-Z."))
    count = fields.Integer(**_always("How many there are."))


class ExplanationSchema(Schema):
    reasons = fields.List(fields.String(), **_always("Sentences, from the evidence that decided."))
    reason_lines = fields.List(fields.Integer(allow_none=True), **_always("Each reason's line, or null."))
    bytes = _many(ByteRowSchema, "The commonest bytes above 7F.")
    previews = _many(PreviewSchema, "How each leading candidate reads the text.")
    lines = _many(LineSchema, "The first 200 lines.")
    parts = _many(
        PreviewSchema, "For each of the verdict's `parts`, passages of its own, in its own encoding."
    )
    changes = _many(ChangeSchema, "Some of the garbled words, before and after mending.")
    excerpts = _many(
        ExcerptSchema, "The places of notes, parts and reasons, where the scan kept those bytes."
    )
    padding = _many(PaddingSchema, "What follows the text, in the order of the input.")


class VerdictSchema(Schema):
    kind = _choice(Kind, "For `binary` and `empty`, `encoding`, `label`, `names` and `text` are null.")
    encoding = fields.String(**_or_null("The WHATWG name where there is one, else IANA's."))
    label = fields.String(**_or_null("A name to show to people."))
    names = fields.Nested(
        NamesSchema, **_or_null("What to pass to each runtime to decode the input from its first byte.")
    )
    confidence = _probability(
        "The probability that `encoding` gives the text that was written, for the bytes examined. "
        "For binary and empty input, that `kind` is right. For a conversion, that the output is right."
    )
    weak = fields.Boolean(
        **_always("A guess from under 20 bytes above 7F, a confidence under 0.9, or basis `default`.")
    )
    basis = _choice(Basis, "What decided. `statistics` is a guess.")
    language = fields.String(**_or_null("An ISO 639-1 code; null where there is too little to tell."))
    equivalents = fields.List(fields.String(), **_always("Other encodings that give the same text."))
    alternatives = _many(AlternativeSchema, "The best readings that give a different text, at most five.")
    bom = fields.Nested(BomSchema, **_or_null("The byte order marks at the start."))
    declared = fields.Nested(DeclaredSchema, **_or_null("What the input or its transport says of itself."))
    format = fields.String(**_or_null("For binary input: `gzip`, `zip`, `pdf`, `png` and the like."))
    notes = _many(NoteSchema, "Things to know about the input.")
    sample = fields.Nested(SampleSchema, **_always("How much was examined."))
    text = fields.Nested(TextSchema, **_or_null("Counts over the examined text."))
    explanation = fields.Nested(ExplanationSchema, **about("Only with `explain=true`."))
    media_type = fields.String(**_or_null("For binary input, where known. It tells xlsx from other zips."))
    parts = _many(PartSchema, "Empty unless the input is mixed. Then one for each encoding, largest first.")
    garbled = fields.Nested(GarbledSchema, **_or_null("The commonest misreading in garbled text."))
    profile = fields.String(
        **about("Only with the option `profile`: that, with this input learned. Keep it.")
    )


class SourceSchema(Schema):
    url = fields.String(**_always("The final URL, without query or credentials."))
    status = fields.Integer(
        **_always("The origin's status: 206 if it honoured Range, 416 for an empty file.")
    )
    content_type = fields.String(**_or_null("The origin's Content-Type."))
    filename = fields.String(**_or_null("The name in the origin's Content-Disposition, without folders."))


class UrlVerdictSchema(VerdictSchema):
    source = fields.Nested(SourceSchema, **_always("Where the bytes came from."))


class ProblemSchema(Schema):
    title = fields.String(**_always("What the code means."))
    status = fields.Integer(**_always("The HTTP status of the code."))
    code = fields.String(**_always("Stable: program against this."))
    detail = fields.String(**_always("The cause, for a person."))
    offset = fields.Integer(
        **about("Where a refusal has a place: its first byte, from the start of the input.")
    )
    line = fields.Integer(**about("The line of that byte."))
    verdict = fields.Nested(VerdictSchema, **about("For a refused conversion: what was detected."))
    origin_status = fields.Integer(**about("For `origin_failed`: the origin's status, if it gave one."))


class BatchResultSchema(Schema):
    filename = fields.String(**_or_null("As the client sent it, or a member's path in its archive."))
    filename_bytes = fields.String(**about("In base64, where a member's name could not be decoded."))
    verdict = fields.Nested(VerdictSchema, **_or_null("Null if there is an error."))
    error = fields.Nested(ProblemSchema, **_or_null("Null if there is a verdict."))


_PROFILE_OF_ALL = about("Only with the option `profile`: that, with all these files learned. Keep it.")


class BatchSchema(Schema):
    profile = fields.String(**_PROFILE_OF_ALL)
    results = _many(BatchResultSchema, "One for each file, in the order sent.")


class FilenameEncodingSchema(Schema):
    encoding = fields.String(**_always("What the names were decoded as."))
    confidence = _probability("The probability that it gives the right names; 1 if the option gave it.")


class ArchiveSchema(Schema):
    filename_encoding = fields.Nested(
        FilenameEncodingSchema, **_or_null("For names not marked as UTF-8. Null if those are all ASCII.")
    )
    profile = fields.String(**_PROFILE_OF_ALL)
    results = _many(BatchResultSchema, "One for each member that is not a folder, in the archive's order.")


class ValueSchema(Schema):
    status = _choice(ValueStatus, "`unsure` is below `min_confidence`, or has lost letters.")
    text = fields.String(**_or_null("The result. If unsure, the value as it came. Null for a null."))
    guess = fields.String(**_or_null("The best text, however unsure."))
    confidence = _probability("The probability that `guess` is right.")
    lost = fields.Integer(**_always("How many letters of `guess` could not be brought back.", minimum=0))


class ValuesSchema(Schema):
    values = _many(ValueSchema, "One for each value, in the order sent.")


class EncodingSchema(Schema):
    encoding = fields.String(attribute="name", **_always("Its name in verdicts."))
    names = fields.Nested(NamesSchema, **_always("Its name in each runtime."))
    languages = fields.List(fields.String(), **_always("ISO 639-1 codes of the languages modelled in it."))


class EncodingsSchema(Schema):
    encodings = _many(EncodingSchema, "Commonest first.")


class StatusSchema(Schema):
    status = fields.String(**_always("Always `ok`."))

"""The statements with which an SQL dump tells the server how it is encoded.

Only statements count: never a string, a comment, a function's body or the rows of a COPY. A table's
CHARSET and a database's ENCODING say how to store text, not how the file is encoded.
"""

import re
from collections.abc import Iterator

from bytetell.detector.sniff.labels import Declaration, Reader, declared, resolver
from bytetell.detector.sniff.patterns import Pattern, lazy, many, skip, with_line_feeds

_LINE_COMMENT = rb"--[^\r\n]*+[\r\n]"
_HASH_COMMENT = rb"#[^\r\n]*+[\r\n]"
BLOCK_COMMENT = rb"/\*(?!M?!)%s\*/" % many(rb"[^*]+", rb"\*(?!/)")
_VERSION_GUARD = rb"/\*M?!\d*+"  # MySQL runs what stands in /*!40101 ... */

# How a dump or a script begins. Blank space parts the alternatives.
_FIRST_STATEMENTS = rb"""\\(?:connect|c|encoding|restrict|set|echo)\s
    set\s++(?:(?:names|char\w+|session|local|sql)\s|[@\w.]++\s*+(?:=|to\s))
    (?:begin|(?:begin|start|use)\s+\S+)\s*;
    (?:insert|replace)\s+into\s  delete\s+from\s  update\s+\S+\s+set\s  select\s[^;\n]{1,200};
    (?:create|alter|lock|truncate)\s++(?:tables?|database|schema|or|extension|role|function|view|temp\w*)\s
    drop\s++\w++\s++(?:if\s|\S+;)"""
OPENING = rb"%s|(?=\\|\w++[\s;])(?i:%s)" % (_VERSION_GUARD, b"|".join(_FIRST_STATEMENTS.split()))

_DIALECT_REACH = 8192
# Signs count only at the start of a line, where they are seldom part of a string.
_MYSQL_SIGNS = lazy(
    rb"""(?:^|\A\xef\xbb\xbf) (?: /\*M?!\d | (?:--|\#) [^\n]{0,40} (?:mysql|mariadb|phpmyadmin)
    | [a-z\ ]{0,40} ` | \) \s* engine \s* =
    | set \s+ (?: names \s+ (?:\w|\S+\s+collate) | character[\ _]set | charset | foreign_key_checks ) )""",
    re.I | re.MULTILINE | re.VERBOSE,
)
_POSTGRESQL_SIGNS = lazy(rb"(?:\A|\n)(?:-- PostgreSQL|set\s+client_encoding)", re.I)

# What may stand before a statement. psql's commands end with their line.
_GAP_PIECES = (
    rb"\s+",
    _LINE_COMMENT,
    _HASH_COMMENT,
    BLOCK_COMMENT,
    _VERSION_GUARD,
    rb"\\(?!encoding|copy)[a-z][^\r\n]*+[\r\n]",
    rb"\xef\xbb\xbf",
)
_GAP = many(*_GAP_PIECES)
_GAP_PIECE = lazy(b"|".join(_GAP_PIECES))
_SETTING = lazy(
    rb"""(?: set \s++ (?: [@\w.]++ \s*+ = \s*+ (?:'[^'\\]*+'|[@\w.]++) \s*+ , \s*+ ){0,32}?  # other settings
             (?:session\s++|local\s++|@@(?:session\.)?)?
             (?: (?P<postgresql>client_encoding) \s*+ (?:=|to\b)
               | character_set_client \s*+ = | names\b | character\s++set\b | charset\b )
           | (?P<psql> \\encoding\b
               | select\s++(?:pg_catalog\.)?set_config\s*+\(\s*+'client_encoding'\s*+, ) )
    \s*+ (?P<quote>['"`]?) (?P<label>\w[\w-]*+) (?P=quote)
    (?: \s++ collate \s++ (?P<again>['"`]?) (?P<collation>\w++) (?P=again) )?
    (?= [ \t]*+ (?:[;,\r\n]|\*/|--) )""",
    re.I | re.VERBOSE,
)
_COPY = lazy(rb"\\?copy\s[^;]{0,60000}?\bfrom\s++stdin\b[^;\n]*+;?", re.I)
_BINARY_VALUE = lazy(
    rb"_binary(?<=[(, ]_binary) ?'%s[\x80-\xff]" % many(rb"[^'\\\x80-\xff]+", rb"\\[\0-\x7f]")
)
_SAYS_NOTHING = (b"default", b"binary", b"sql_ascii", b"none", b"auto")


def _escaped_content(quote: bytes) -> bytes:
    return many(rb"[^%s\\]+" % quote, rb"\\[\s\S]", quote * 2)


# These run over statements that are of no interest. Each piece must be whole, and sure of the byte after
# it, so that they stop before anything that the end of the window has cut.
_EITHER_DIALECT = (
    rb";(?=%s(?!set\b|copy\b|select\b)[a-z]++[^a-z])" % _GAP,
    _LINE_COMMENT,
    BLOCK_COMMENT,
    rb"-(?=[^-])",
    rb"/(?=[^*]|\*M?!)",
)
_AFTER_E = rb"(?<=\We)"  # E'...' is PostgreSQL's string with backslash escapes
_DOLLAR_QUOTE = rb"(?<![\w$])\$(?:[a-z_]\w{0,62})?\$"
_MYSQL_STATEMENTS = lazy(
    many(
        rb"""[^;'"`#/-]+""",
        *(rb"%s%s%s(?=[\s\S])" % (quote, _escaped_content(quote), quote) for quote in (b"'", b'"')),
        rb"`[^`]*+`",
        _HASH_COMMENT,
        *_EITHER_DIALECT,
    ),
    re.I,
)
_STANDARD_STATEMENTS = lazy(
    many(
        rb"""[^;'"$/-]+""",
        rb"(?<!\We)'[^']*+'",
        rb"%s'%s'(?=[\s\S])" % (_AFTER_E, _escaped_content(b"'")),
        rb'"[^"]*+"',
        rb"(?!%s)\$(?=\w*+\W)" % _DOLLAR_QUOTE,
        *_EITHER_DIALECT,
    ),
    re.I,
)
_OPENER = lazy(rb"(?P<escaped>%s')|%s|--|/\*|[\s\S]" % (_AFTER_E, _DOLLAR_QUOTE), re.I)
_CLOSERS = {b"--": b"\n", b"#": b"\n", b"/*": b"*/", b"'": b"'", b'"': b'"', b"`": b"`"}
_ESCAPED_CONTENT = {quote: lazy(_escaped_content(quote)) for quote in (b"'", b'"')}

_COMMON_NAMES = {
    "unicode": "UTF-8",
    "utf8mb3": "UTF-8",
    "utf8mb4": "UTF-8",
    "unicode_fss": "UTF-8",
    "win": "windows-1251",
    "alt": "IBM866",
    "latin7": "ISO-8859-13",
    "macce": "x-mac-ce",
    "eucjpms": "EUC-JP",
    "hp8": "hp-roman8",
}
_encoding = resolver(_COMMON_NAMES)
_mysql_encoding = resolver(_COMMON_NAMES | {"latin1": "windows-1252"})
_FIREBIRD_NAMES = (b"win", b"iso", b"dos")  # it writes SET NAMES as MySQL does


class SqlReader(Reader):
    def __init__(self) -> None:
        super().__init__()
        self._is_mysql: bool | None = None
        self._is_at_statement = True
        self._legacy: Declaration | None = None  # the first that names another encoding than UTF-8
        self._string: Pattern | None = None  # the content of the string with escapes that `position` is in

    def read(self, text: bytes, stop: int) -> Iterator[Declaration]:
        text, start = with_line_feeds(text), self.position
        if self._is_mysql is None:
            head = text[:_DIALECT_REACH]
            self._is_mysql = not _POSTGRESQL_SIGNS().search(head) and bool(_MYSQL_SIGNS().search(head))
        while self.position < stop:
            if self._string:
                self.position = skip(self._string, text, self.position)
                if self.position < stop:
                    self.position, self._string = self.position + 1, None
            elif self._closing:
                self._skip_quoted(text, stop)
            elif self._is_at_statement:
                yield from self._start_statement(text)
            else:
                statements = _MYSQL_STATEMENTS if self._is_mysql else _STANDARD_STATEMENTS
                self.position = skip(statements, text, self.position)
                if self.position < stop:
                    self._open(text)
        # The bytes of a binary value were converted with the text, and no label makes up for that.
        if self._legacy and (value := _BINARY_VALUE().search(text, start)):
            yield self._legacy._replace(span=value.span(), edits=None)

    def _start_statement(self, text: bytes) -> Iterator[Declaration]:
        if gap := _GAP_PIECE().match(text, self.position):
            self.position = gap.end()
        elif text.startswith((b"--", b"/*"), self.position):  # a comment that ends beyond this window
            self._open(text)
        elif setting := _SETTING().match(text, self.position):
            self.position = setting.end()
            self._is_at_statement = setting[0].startswith(b"\\")
            if setting["label"].lower() not in _SAYS_NOTHING:
                found = self._declaration(text, setting)
                self._legacy = self._legacy or (found if found.edits else None)
                yield found
        elif copy := _COPY().match(text, self.position):
            self.position, self._closing = copy.end(), b"\n\\."
        else:
            self._is_at_statement = False

    def _open(self, text: bytes) -> None:
        """Steps into what the patterns stopped at: a new statement, or quoted content that may be long."""
        opener = _OPENER().match(text, self.position)
        assert opener
        self.position, token = opener.end(), opener[0]
        if token == b";":
            self._is_at_statement = True
        elif opener["escaped"] or (self._is_mysql and token in _ESCAPED_CONTENT):
            self._string = _ESCAPED_CONTENT[token]
        else:
            self._closing = _CLOSERS.get(token, token if len(token) > 1 else b"")

    def _declaration(self, text: bytes, setting: re.Match[bytes]) -> Declaration:
        span = setting.span("label")
        if setting["postgresql"] or setting["psql"] or setting["label"].lower().startswith(_FIREBIRD_NAMES):
            return declared("sql", text, span, _encoding, utf8=b"UTF8")
        if setting["quote"] and not (self._is_mysql or setting["collation"]):
            return declared("sql", text, span, _encoding, utf8=b"utf8")  # a name that every server knows
        declaration = declared("sql", text, span, _mysql_encoding, utf8=b"utf8mb4")
        if declaration.edits and (collation := setting["collation"]):
            # MySQL refuses a collation of another character set.
            new = b"utf8mb4_bin" if collation.lower().endswith((b"_bin", b"_cs")) else b"utf8mb4_general_ci"
            return declaration._replace(edits=(*declaration.edits, (setting.span("collation"), new)))
        return declaration

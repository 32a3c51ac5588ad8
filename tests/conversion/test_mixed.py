"""Files with parts in several encodings: the verdict, the gate and the repair."""

import pytest

from bytetell import detect, detect_stream
from tests.cases import SURE
from tests.conversion.checks import MEND, UNATTENDED, converted, known_fault, misread, refusal
from tests.detector.checks import codes, note
from tests.detector.phrases import PHRASES, phrase

DE, EL, FR, JA, PL, RU = (f"{phrase(language)}\n" for language in ("de", "el", "fr", "ja", "pl", "ru"))
SUBTITLES = "1\r\n- <i>jármű műszaki hibája</i>\r\n\r\n" * 40
SYMBOLS = "a 😀 → b\n".encode() * 3  # surely UTF-8, and in no language

# Each is the (text, codec) of its stretches, and decodes as its largest part without an error.
SILENT = {
    "two Latin pages": [("José Muñoz\nPeña\n", "cp1252"), ("Łódź\nWałęsa\nKraków\nGdańsk\n", "cp1250")],
    "ASCII after UTF-16": [("1,Müller\r\n", "utf-16"), ("2,Meier,Berlin\r\n", "ascii")],
    "UTF-8 after a page": [("Иванов,Москва\nПетров\n" * 9, "cp1251"), ("Казань\n", "utf-8")],
    "two Cyrillic pages": [(RU * 30, "koi8-r"), (RU, "cp1251")],
    "one Windows word in DOS": [(DE * 30, "cp850"), ("Müller\n", "cp1252")],
    "one Polish name": [(FR * 200, "cp1252"), ("Łukasz Wałęsa\n", "cp1250")],
}
OTHERS = {
    "a page after UTF-8": [(EL * 3, "utf-8"), (FR, "cp1252")],
    "UTF-16 between UTF-8": [(DE * 3, "utf-8"), (RU, "utf-16"), (DE, "utf-8")],
    "two Japanese pages": [(JA * 3, "cp932"), (JA, "euc_jp")],
    "escapes and UTF-8": [(JA * 3, "iso2022_jp"), (JA, "utf-8")],
    "three pages": [(FR * 3, "cp1252"), (RU * 2, "cp1251"), (EL, "cp1253")],
    "two columns": [("1;Müller;", "cp1252"), ("Иванов\n", "cp1251")] * 20,
}
AWKWARD = [
    [(SUBTITLES, "utf-16"), (SUBTITLES, "cp1250")],
    [(DE * 3, "cp1252"), (FR, "utf-8-sig")],
    [(RU * 20, "cp1251"), ("Café\n", "cp1252")],
    known_fault([(RU + "Заказ ", "utf-8"), ("№ 15\n", "cp1251")], reason="the lone byte is likelier junk"),
]
each_silent = pytest.mark.parametrize("stretches", SILENT.values(), ids=SILENT)


def joined(stretches):
    return b"".join(text.encode(codec) for text, codec in stretches)


def written(stretches):
    return "".join(text for text, _ in stretches)


def part_names(verdict):
    return [part.encoding for part in verdict.parts]


@pytest.mark.parametrize(
    "stretches", [*(pytest.param(v, id=k) for k, v in (SILENT | OTHERS).items()), *AWKWARD]
)
def test_repair_reads_each_part_in_its_own_encoding(stretches):
    text, verdict = converted(joined(stretches), errors="repair")
    assert text == written(stretches)
    assert {"mixed_encodings", "repaired"} <= set(codes(verdict))
    assert verdict.parts == detect_stream([joined(stretches)]).parts


@each_silent
def test_where_decoding_would_give_wrong_text_the_confidence_is_low(stretches):
    verdict = detect(joined(stretches))
    assert joined(stretches).decode(verdict.names.python) != written(stretches)
    assert (verdict.confidence < 0.05, verdict.weak) == (True, True)
    assert note(verdict, "mixed_encodings").severity == "warning"


@each_silent
def test_strict_refuses_with_the_verdict_and_the_first_change(stretches):
    error = refusal(joined(stretches))
    first, codec = stretches[0]
    assert (error.code, len(error.verdict.parts)) == ("mixed_encodings", 2)
    assert (error.offset, error.line) == (len(first.encode(codec)), first.count("\n") + 1)


@each_silent
def test_a_named_encoding_and_replace_are_never_refused_as_mixed(stretches):
    data = joined(stretches)
    verdict = detect(data)
    as_one = data.decode(verdict.names.python)
    assert converted(data, encoding=verdict.encoding).text == as_one
    assert converted(data, errors="replace").text == as_one


@each_silent
def test_the_gate_judges_the_output(stretches):
    data = joined(stretches)
    assert refusal(data, errors="replace", min_confidence=SURE).code == "low_confidence"
    assert refusal(data, errors="replace", fail_on="damage").code == "has_note"
    assert converted(data, **UNATTENDED).text == written(stretches)


def test_a_stray_byte_in_utf8_fails_loudly_and_so_leaves_the_confidence_high():
    data = (FR * 5).encode() + b"caf\xe9\n"
    verdict = detect(data)
    assert (verdict.encoding, verdict.confidence >= SURE) == ("UTF-8", True)
    assert {"mixed_encodings", "mostly_utf8"} <= set(codes(verdict))
    assert (refusal(data).code, refusal(data).line) == ("undecodable", 6)


def test_parts_come_largest_first_with_their_bytes_and_lines():
    greek, french = EL.encode(), FR.encode("cp1252")
    verdict = detect(greek + french * 3 + greek + french * 2)
    assert [(p.encoding, p.names.python, p.bytes, p.offset, p.lines) for p in verdict.parts] == [
        ("windows-1252", "cp1252", 5 * len(french), len(greek), ((2, 4), (6, 7))),
        ("UTF-8", "utf-8", 2 * len(greek), 0, ((1, 1), (5, 5))),
    ]
    assert verdict.encoding == "windows-1252"
    assert all(part.confidence >= SURE for part in verdict.parts)
    assert "partly_utf8" in codes(verdict)


def test_a_part_lists_its_first_hundred_ranges_and_counts_all_its_bytes():
    modern, legacy = detect((RU.encode() + RU.encode("cp1251")) * 150).parts
    assert legacy.lines == tuple((line, line) for line in range(2, 201, 2))
    assert (modern.bytes, legacy.bytes) == (150 * len(RU.encode()), 150 * len(RU))


@pytest.mark.parametrize("language", PHRASES)
def test_one_encoding_has_no_parts_and_no_garbling(language):
    text, codecs = PHRASES[language]
    verdicts = [detect(f"{text}\n".encode(codec) * 3) for codec in [*codecs.split(), "utf-8"]]
    assert {(verdict.parts, verdict.garbled) for verdict in verdicts} == {((), None)}


@pytest.mark.parametrize(
    ("body", "codec", "foreign", "foreign_codec"),
    [
        (FR, "cp1252", PL, "cp1250"),
        (RU, "cp1251", RU, "cp866"),
        (FR, "cp1252", EL, "utf-8"),
        (EL, "utf-8", JA, "cp932"),
    ],
    ids=lambda value: value[:7],
)
def test_three_foreign_lines_deep_in_a_long_file(body, codec, foreign, foreign_codec):
    half = "".join(f"{row};{body}" for row in range(20_000))
    stretches = [(half, codec), (foreign * 3, foreign_codec), (half, codec)]
    text, verdict = converted(joined(stretches), **UNATTENDED)
    assert verdict.parts[1].lines == ((20_001, 20_003),)
    assert text.splitlines() == written(stretches).splitlines()
    assert refusal(joined(stretches)).line == 20_001


@pytest.mark.parametrize(
    ("word", "options", "text"),
    [
        (b"\xe6", {"fallback": "cp1250"}, "ć"),
        (b"\xe8", {"language": "cs"}, "č"),
        (b"\xe6", {"language": "pl"}, "ć"),
        (b"\xe6", {"include": "utf-8,cp1251"}, "ж"),
        (b"\xe6", {"include": "utf-8,cp1253"}, "ζ"),
    ],
)
def test_options_steer_a_part_that_its_bytes_cannot_decide(word, options, text):
    data = SYMBOLS + b"1;" + word + b"\n"
    assert converted(data, errors="repair", min_confidence=0, **options).text.endswith(f"1;{text}\n")
    assert converted(data, errors="repair", min_confidence=0).verdict.confidence < SURE


def test_exclude_binds_the_parts():
    data = SYMBOLS * 5 + DE.encode("cp1252")
    assert part_names(detect(data)) == ["UTF-8", "windows-1252"]
    text, verdict = converted(data, errors="repair", exclude="cp1252")
    assert "windows-1252" not in part_names(verdict)
    assert text.endswith(DE)


def test_a_hint_loses_to_a_clear_part():
    data = SYMBOLS * 5 + RU.encode("cp1251")
    assert converted(data, errors="repair", fallback="cp1250", language="cs").text.endswith(RU)


def mail(label, text):
    head = "From a@example.org Mon Jan  8 10:00:00 2024\nSubject: x\nMIME-Version: 1.0\n"
    return f"{head}Content-Type: text/plain; charset={label}\nContent-Transfer-Encoding: 8bit\n\n{text}\n"


@pytest.mark.parametrize("label", ["iso-8859-1", "iso-8859-2", "koi8-r", "windows-1251", "iso-8859-7"])
def test_a_mails_label_decides_its_own_part(label):
    body = b"1;\xe8\n".decode(label)
    data = mail("iso-8859-1", DE).encode("latin-1") + mail(label, body).encode(label)
    assert converted(data, errors="repair").text == mail("UTF-8", DE) + mail("UTF-8", body)


def test_a_mails_label_loses_to_its_bytes():
    data = mail("iso-8859-1", DE).encode("latin-1") + mail("iso-8859-1", RU).encode("cp1251")
    assert converted(data, errors="repair").text == mail("UTF-8", DE) + mail("UTF-8", RU)


def test_a_mailbox_in_five_encodings():
    mails = {"iso-8859-1": DE, "koi8-r": RU, "iso-2022-jp": JA, "iso-8859-2": PL, "UTF-8": EL}
    data = b"".join(mail(label, text).encode(label) for label, text in mails.items())
    assert converted(data, errors="repair").text == "".join(mail("UTF-8", text) for text in mails.values())


def test_a_long_mailbox_with_a_mislabelled_message_among_many():
    mails = [("koi8-r", RU, "koi8-r"), ("iso-8859-1", DE, "latin-1"), ("iso-8859-2", PL, "iso8859-2")] * 400
    mails[700] = "iso-8859-1", RU, "cp1251"
    text, verdict = converted(
        b"".join(mail(label, body).encode(codec) for label, body, codec in mails), **UNATTENDED
    )
    assert text == "".join(mail("UTF-8", body) for _, body, _ in mails)
    assert {part.encoding: part.lines for part in verdict.parts}["windows-1251"] == ((8 * 700 + 7,) * 2,)


def test_a_file_may_be_both_mixed_and_garbled():
    garbled = misread(DE, "cp1252")
    data = (garbled * 3).encode() + RU.encode("cp1251")
    assert converted(data, errors="repair").text == garbled * 3 + RU
    assert converted(data, **MEND).text == DE * 3 + RU
    assert refusal(data, errors="repair", fail_on="damage").code == "has_note"


def test_a_line_feed_appended_to_utf16_is_no_damage_once_repaired():
    assert converted("a=1\r\nb=2\r\n".encode("utf-16") + b"\n", **UNATTENDED).text == "a=1\r\nb=2\r\n\n"


@pytest.mark.parametrize("fail_on", ["lost", "damage", "eof_mark,lost", ["eof_mark", "lost"]])
def test_what_repair_cannot_read_is_lost(fail_on):
    data = RU.encode() + "Александр".encode()[:-1] + b",x\n"
    error = refusal(data, errors="repair", fail_on=fail_on)
    assert (error.code, note(error.verdict, "lost").count, error.line) == ("has_note", 1, 2)
    assert converted(data, errors="repair", fail_on="eof_mark").text == RU + "Александ\ufffd,x\n"

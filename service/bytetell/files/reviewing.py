"""Shows a person what a quarantine holds, and how each file can be released. It changes nothing."""

import codecs
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

from bytetell.detector import examine
from bytetell.encodings.catalogue import BY_NAME, UTF8
from bytetell.errors import Error
from bytetell.files.members import Member
from bytetell.files.places import Place
from bytetell.files.quarantine import Copy, copies_in, digest
from bytetell.files.releasing import Ruling
from bytetell.files.roster import Roster
from bytetell.files.urls import is_url
from bytetell.options import CONVERT_OPTIONS, Options, parse_options
from bytetell.results import Held, Reading, valid_text
from bytetell.verdict import Part, Verdict

# These fill a screen.
_MOST_READINGS = 5
_MOST_WORDS = 5
_LONGEST_WORD = 30
_MOST_KEPT = 20_000  # distinct words of a reading, which bounds the memory

_WORD = re.compile(rf"[^ \t\r\n,;\"'<>=:]{{1,{_LONGEST_WORD}}}")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")  # as surrogateescape leaves such a byte
_NATIONAL_SIGN = re.compile(r"[][!#$@\\^`{|}~]")  # the only ASCII on which EBCDIC's pages differ
_MENDING = {"errors": "repair", "ungarble": True}
# From the least that a person may have to allow, to the most.
_REMEDIES = (Ruling({}), Ruling(_MENDING), Ruling({}, accept=True))


class _Trial(NamedTuple):
    """A release that was tried without writing, and the words of its text that may differ from another's."""

    ruling: Ruling
    encoding: str
    confidence: float
    sha256: str
    words: dict[str, None]


def review(quarantine: Place, roster: Roster | None = None) -> list[Held]:
    """The held files, by sender, cause and name."""
    plain, by_question = Ruling({}, roster=roster), attrgetter("sender", "cause")
    files = sorted((_held(quarantine, copy, plain) for copy in copies_in(quarantine)), key=by_question)
    if not roster:
        return files
    return [held for _, group in groupby(files, by_question) for held in _asked_once(list(group))]


def _asked_once(files: list[Held]) -> list[Held]:
    """Of a sender's unsure files, the one that shows most goes first, and stands for the others."""
    first = max(files, key=lambda held: sum(len(reading.words) for reading in held.readings[:2]))
    if first.cause != "low_confidence" or not first.readings:
        return files
    others = (held for held in files if held is not first)
    return [first, *(replace(held, readings=(), command=None, asked_with=first.name) for held in others)]


def _held(quarantine: Place, copy: Copy, plain: Ruling) -> Held:
    readings: list[Reading] = []
    command = None
    with suppress(Exception):  # one file that cannot be read must not hide the others; its cause is shown
        for member in plain.members(copy):
            if member.name:  # an archive that was held whole
                command = _command(quarantine, copy, plain)
                break
            trials = _trials(copy, member, plain)
            readings = [
                Reading(each.encoding, each.confidence, words, _command(quarantine, copy, each.ruling))
                for each, words in zip(trials, _telling_words(trials), strict=True)
            ]
            command = readings[0].command if readings else None
    sender = str(known.name) if (known := plain.sender(copy)) else copy.origin.sender
    name, path, sender = map(valid_text, (copy.name, copy.origin.path, sender))
    return Held(name, path, sender, copy.cause.code, copy.cause.detail, tuple(readings), command)


def _trials(copy: Copy, member: Member, plain: Ruling) -> list[_Trial]:
    """One for each likely text, the likeliest first."""
    keywords = {name: value for name, value in plain.on_top_of(copy).items() if name in CONVERT_OPTIONS}
    options, sender = parse_options(keywords, converting=True), plain.sender(copy)
    options = replace(options, outlook=sender and sender.outlook)
    options = replace(options, encoding=None, include=frozenset(), explain=False)
    verdict = examine(member.content(), options)
    if verdict.kind != "text" or not verdict.encoding:
        return []
    # In a mixed file, the part in doubt need not be the largest.
    pages = [part for part in verdict.parts if BY_NAME[part.encoding].kind in ("single", "multi")]
    best = pages[0] if pages else verdict
    chances = {str(best.encoding): best.confidence}
    if best.confidence < options.min_confidence:
        is_beside_utf8 = pages and verdict.encoding == UTF8.name  # whose verdict names no rivals
        rivals = _rivals_beside_utf8(member, options, pages[0]) if is_beside_utf8 else _rivals(verdict)
        chances |= {name: chance for name, chance in rivals.items() if name not in chances}
    trials: dict[str, _Trial] = {}
    for encoding, chance in islice(chances.items(), _MOST_READINGS):
        # A rival that only passes with the whole gate lifted is no likely reading.
        remedies = _REMEDIES[:-1] if trials else _REMEDIES
        rulings = [
            Ruling({"encoding": encoding, **each.keywords}, each.accept, plain.roster) for each in remedies
        ]
        if trial := _first_that_passes(copy, member, rulings):
            trials.setdefault(trial.sha256, trial._replace(encoding=encoding, confidence=chance))
    # Naming one encoding does not reach every mixture and misreading.
    is_mendable = verdict.garbled or verdict.parts
    if is_mendable and (trial := _first_that_passes(copy, member, [Ruling(_MENDING, True, plain.roster)])):
        trials.setdefault(trial.sha256, trial)
    return list(trials.values())


def _rivals(verdict: Verdict) -> dict[str, float]:
    return {each.encoding: each.confidence for each in verdict.alternatives}


def _rivals_beside_utf8(member: Member, options: Options, part: Part) -> dict[str, float]:
    """The other readings of the words that are not UTF-8. They share the doubt about this part."""
    texts = codecs.iterdecode(member.content(), "utf-8", "surrogateescape")
    words = (word for text in texts if _NOT_UTF8.search(text) for word in _WORD.findall(text))
    strays = (f"{word}\n".encode(errors="surrogateescape") for word in words if _NOT_UTF8.search(word))
    verdict = examine(strays, replace(options, scan="sample"))
    chances = {verdict.encoding or part.encoding: verdict.confidence, **_rivals(verdict)}
    rivals = {name: chance for name, chance in chances.items() if chance and name != part.encoding}
    total = sum(rivals.values())
    return {name: round((1 - part.confidence) * chance / total, 4) for name, chance in rivals.items()}


def _first_that_passes(copy: Copy, member: Member, rulings: Sequence[Ruling]) -> _Trial | None:
    for ruling in rulings:
        with suppress(Error), ruling.conversion(copy, member) as (conversion, _):
            encoding, words = str(conversion.verdict.encoding), dict[str, None]()
            sha256 = digest(_noting_words(conversion.chunks(), words, BY_NAME[encoding].is_ebcdic))
            return _Trial(ruling, encoding, conversion.verdict.confidence, sha256, words)
    return None


def _noting_words(text: Iterator[bytes], words: dict[str, None], is_ebcdic: bool) -> Iterator[bytes]:
    """Passes the UTF-8 text on, and adds its words beyond ASCII to `words`."""
    for chunk in text:
        if len(words) < _MOST_KEPT and (is_ebcdic or not chunk.isascii()):
            for word in _WORD.findall(chunk.decode(errors="ignore")):
                if not word.isascii() or (is_ebcdic and _NATIONAL_SIGN.search(word)):
                    words[word] = None
        yield chunk


def _telling_words(trials: Sequence[_Trial]) -> Iterator[tuple[str, ...]]:
    """For each reading, a word that each other lacks, then more that not all have. A lone one shows any."""
    for trial in trials:
        others = [other.words for other in trials if other is not trial]
        differing = [word for word in trial.words if not others or not all(word in each for each in others)]
        needed = {word for each in others for word in islice((w for w in differing if w not in each), 1)}
        needed.update([word for word in differing if word not in needed][: max(0, _MOST_WORDS - len(needed))])
        yield tuple(word for word in differing if word in needed)


def _command(quarantine: Place, copy: Copy, ruling: Ruling) -> str:
    target = copy.origin.target or "OUT"  # version 1 did not record it
    if copy.origin.target and not is_url(target) and not os.path.isabs(target):
        target = os.path.normpath(os.path.join(quarantine.identity(), target))
        target = target if os.path.isabs(quarantine.name) else os.path.relpath(target)
    paths = quarantine.name, copy.name, target, ruling.roster.place.name if ruling.roster else ""
    folder, name, target, senders = (f"./{each}" if each.startswith("-") else each for each in paths)
    words = ["bytetell", "release", folder, name, "-o", target]
    for option, value in {**ruling.keywords, "accept": ruling.accept, "senders": senders or None}.items():
        words += [f"--{option}", value] if isinstance(value, str) else [f"--{option}"] * bool(value)
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    """For a shell. Controls and bytes that are not UTF-8 need its `$'...'`."""
    if word.isprintable():
        return shlex.quote(word)
    escaped = (chr(byte) if bytes([byte]).isalnum() else f"\\x{byte:02x}" for byte in os.fsencode(word))
    return f"$'{''.join(escaped)}'"

"""The senders file: an entry for each sender, with its profile and what a person says of it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import Any
from unicodedata import normalize

from bytetell.errors import Error
from bytetell.files.documents import Document, checking, encode_document, failing_at, read_document
from bytetell.files.places import PathLike
from bytetell.files.senders import Routes, Sender
from bytetell.files.urls import locate
from bytetell.options import CONVERT_OPTIONS, parse_options
from bytetell.profiles import NEW, Outlook, Profile, Vote

VERSION = 1
Entry = dict[str, Any]

_OPTIONS = ("encoding", "fallback", "language", "include", "exclude", "record_length")
_MEMBERS = ("profile", "drops", "paths", *_OPTIONS)
_DROPS_KEPT = 8  # a week of nights can be run again
_MISSPELT = 0.8  # difflib's likeness: `encodng` and `path` reach it, `comment` and `owner` do not


class Roster:
    """A senders file as it was last read. One that is not understood raises `broken_senders`."""

    def __init__(self, where: PathLike) -> None:
        if not where:
            raise Error("invalid_option", "The senders file needs a name.")
        self.place = locate(where)
        self._document = self._read()
        self.routes = Routes(
            tuple(
                ([part for part in re.split(r"[/\\]", glob) if part not in ("", ".")], name)
                for name, entry in self._document["senders"].items()
                for glob in _paths(entry)
            )
        )
        self._by_caseless = {_caseless(name): name for name in reversed(self._document["senders"])}

    def named(self, name: str) -> str:
        """The sender's name as its entry has it. An entry typed as `ACME` is meant for `acme` too."""
        return name if name in self._document["senders"] else self._by_caseless.get(_caseless(name), name)

    def _entry(self, name: str) -> Entry:
        entries: dict[str, Entry] = self._document["senders"]
        return entries.get(name, {})

    def keywords(self, name: str) -> dict[str, object]:
        """The options that a person has set for this sender."""
        return {
            key: value for key, value in self._entry(name).items() if key in _OPTIONS and value is not None
        }

    def sender(self, name: str) -> Sender:
        """The sender as its past shows it."""
        name = self.named(name)
        past = _profile(self._entry(name))
        return Sender(name, self.keywords(name), Outlook(past, past.prior()))

    def learn(self, drops: Mapping[str, tuple[str | None, Sequence[Vote]]]) -> dict[str, Profile]:
        """Learns each sender's drop, from its digest and its votes. Returns the profiles to judge them by.

        A drop that comes again is not learned twice, and gets the profile that it got the first time.
        """
        pasts = {}

        def change(name: str, entry: Entry) -> None:
            (digest, votes), earlier = drops[name], entry.get("drops", {})
            pasts[name] = past = Profile.parse(earlier[digest]) if digest in earlier else _profile(entry)
            if digest and digest not in earlier:
                entry["profile"] = str(past.after(votes))
                entry["drops"] = dict([*earlier.items(), (digest, str(past))][-_DROPS_KEPT:])

        self._update(drops, change)
        return pasts

    def teach(self, lessons: Mapping[str, Sequence[Vote]]) -> None:
        """Learns from a release. That also counts for drops that come again."""

        def change(name: str, entry: Entry) -> None:
            votes, drops = lessons[name], entry.get("drops", {})
            entry["profile"] = str(_profile(entry).taught(votes))
            drops |= {digest: str(Profile.parse(past).taught(votes)) for digest, past in drops.items()}

        self._update(lessons, change)

    def _update(self, names: Iterable[str], change: Callable[[str, Entry], None]) -> None:
        """Lets `change` edit these entries as the file has them now, since other runs may have written it."""
        with failing_at(self.place, "unwritable"):
            if not self.place.exists():  # this also makes the folder to lock
                with suppress(FileExistsError):
                    self.place.write([encode_document(self._read())], new=True)
            with self.place.parent().locked():
                document = self._read()
                before = encode_document(document)
                for name in sorted(names):
                    change(name, document["senders"].setdefault(name, {"profile": NEW}))
                if (after := encode_document(document)) != before:
                    self.place.write([after])
        self._document = document

    def _read(self) -> Document:
        document = read_document(self.place, {"version": VERSION, "senders": {}}, "broken_senders")
        with checking(self.place, "broken_senders"):
            for key, value in document.items():
                is_entry = isinstance(value, dict) and not value.keys().isdisjoint(_MEMBERS)
                if key != "senders" and (is_entry or _resembles(key, ["senders"])):
                    raise ValueError(f'{key!r} would have no effect, as entries belong in "senders"')
            if not isinstance(document.setdefault("senders", {}), dict):
                raise ValueError('"senders" must be an object, with an entry under each name')
        for name, entry in document["senders"].items():
            with checking(self.place, "broken_senders", f"sender {name!r}"):
                _check(entry)
        return document


def roster_at(where: PathLike | None, keywords: Mapping[str, object]) -> Roster | None:
    """The senders file of a run with these options, if it has one."""
    if where is not None and keywords.get("profile") is not None:
        raise Error("invalid_option", "Give either a profile or a senders file, which holds the profiles.")
    return None if where is None else Roster(where)


def _caseless(name: str) -> str:
    """The same whatever the letter case, and for accents that a Mac has decomposed."""
    return normalize("NFD", name).casefold()


def _profile(entry: Entry) -> Profile:
    return Profile.parse(entry.get("profile") or NEW)


def _paths(entry: Entry) -> Any:
    paths = entry.get("paths") or []
    return [paths] if isinstance(paths, str) else paths


def _check(entry: object) -> None:
    """Other members are a person's notes, unless they look meant to have an effect."""
    if not isinstance(entry, dict):
        raise ValueError("an entry must be an object")
    for key in (key for key in entry if key not in _MEMBERS):
        if key.lower().replace("-", "_") in CONVERT_OPTIONS or _resembles(key, _MEMBERS):
            raise ValueError(f"an entry cannot set {key!r}, only {', '.join(('paths', *_OPTIONS))}")
    paths, drops = _paths(entry), entry.get("drops", {})
    if not isinstance(paths, list) or not all(isinstance(glob, str) and glob.strip("./") for glob in paths):
        raise ValueError('"paths" must be a list of globs')
    if not isinstance(drops, dict):
        raise ValueError('"drops" must be an object')
    for profile in (entry.get("profile") or NEW, *drops.values()):
        Profile.parse(profile)
    parse_options({key: entry[key] for key in _OPTIONS if key in entry}, converting=True)


def _resembles(key: str, names: Iterable[str]) -> bool:
    return bool(get_close_matches(key.lower(), names, 1, _MISSPELT))

"""Vendors' extensions, and the runtimes that refuse or misread them, as training/tables measured it.

Give these functions the characters whose codes were a vendor's: a few also have an ordinary code. Adding the
input's other characters rules out a name that would read the extension and misread the rest.
"""

import json
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from bytetell.encodings import trie
from bytetell.encodings.catalogue import Encoding
from bytetell.verdict import Names


class _Facts(NamedTuple):
    only: frozenset[str]
    misread: dict[str, dict[str, frozenset[str]]]  # by runtime and name; the catalogue's name is the first
    refused_by_python: dict[str, str]  # by codec


@cache
def _facts(encoding: Encoding) -> _Facts:
    file = trie.FOLDER / f"{encoding.name}.json"
    if not file.exists():
        return _Facts(frozenset(), {}, {})
    facts = json.loads(file.read_bytes())
    misread = {
        runtime: {name: frozenset(characters) for name, characters in names.items()}
        for runtime, names in facts["misread"].items()
    }
    return _Facts(frozenset(facts["only"]), misread, facts["refused_by_python"])


def _right_names(encoding: Encoding, characters: str) -> dict[str, str | None]:
    """For each runtime that lacks some extension: its first name that reads these characters, if any does."""
    distinct = set(characters)
    return {
        runtime: next((name for name, wrong in names.items() if wrong.isdisjoint(distinct)), None)
        for runtime, names in _facts(encoding).misread.items()
    }


def vendor_characters(encoding: Encoding) -> frozenset[str]:
    """The characters that this encoding has only in an extension that some of its `names` get wrong."""
    return _facts(encoding).only


def names_for(encoding: Encoding, characters: str) -> Names:
    """The encoding's names, each replaced by a sibling where only that reads these characters.

    Where no Python codec is right, one that at least decodes them is preferred to one that raises.
    """
    right = _right_names(encoding, characters)
    if "python" in right and not right["python"]:
        distinct, refused = set(characters), _facts(encoding).refused_by_python
        right["python"] = next((codec for codec in refused if distinct.isdisjoint(refused[codec])), None)
    better = {runtime: name for runtime, name in right.items() if name}
    return replace(encoding.names, **better)  # type: ignore[arg-type]  # `windows` is not measured


def misreading_runtimes(encoding: Encoding, characters: str) -> tuple[str, ...]:
    """The fields of `names_for` that still refuse or misread some of these characters."""
    return tuple(runtime for runtime, name in _right_names(encoding, characters).items() if not name)

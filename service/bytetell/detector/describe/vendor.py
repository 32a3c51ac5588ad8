"""Says which runtimes cannot read an input's characters from a vendor's extension."""

from functools import cache

from bytetell.detector.describe.note_texts import note
from bytetell.detector.facts import Facts, Place
from bytetell.encodings.catalogue import Encoding
from bytetell.kernel.scan import VENDOR_CHARACTER
from bytetell.kernel.steps import VENDOR
from bytetell.verdict import Names, Note


@cache
def _vendor_bytes(page: Encoding) -> bytes:
    return bytes(byte for byte, entry in enumerate(page.codes[:0x100]) if entry & VENDOR)


def _among_ascii(facts: Facts, encoding: Encoding) -> tuple[set[str], int, Place] | None:
    """Disputed bytes below 80 in a multi-byte encoding, such as the yen sign that Java reads as a backslash.

    The kernel skips ASCII, and such a byte may be a trail byte. Beyond the sample, all are taken to count.
    """
    found, count = [], 0
    for byte in _vendor_bytes(encoding) if encoding.kind == "multi" else b"":
        if byte < 0x80 and (total := facts.counts.count(byte.to_bytes())):
            trail_bytes = facts.sample.count(byte) - encoding.decode(facts.sample).count(
                encoding.read(byte.to_bytes())
            )
            found += [byte] * (total > trail_bytes)
            count += total - trail_bytes
    return (set(encoding.read(bytes(found))), count, facts.first_of(found)) if found else None


def names_and_note(facts: Facts, encoding: Encoding) -> tuple[Names, Note | None]:
    """The names that read this input best, and a note if some still do not."""
    if encoding.has_table:
        if not (count := facts.counts.count(_vendor_bytes(encoding))):
            return encoding.names, None
        found = set(_vendor_bytes(encoding)).intersection(facts.counts.present())
        characters, place = {encoding.table[byte] for byte in found}, facts.first_of(found)
    elif characters := facts.vendor_characters.get(encoding, set()):
        tally = facts.total(encoding)
        count, place = tally.count(VENDOR_CHARACTER), Place(*tally.place(VENDOR_CHARACTER))
        if low := _among_ascii(facts, encoding):
            characters = characters | low[0]
    elif low := _among_ascii(facts, encoding):
        characters, count, place = low
    else:
        return encoding.names, None

    from bytetell.encodings.vendor import misreading_runtimes, names_for

    flagged = "".join(sorted(characters))
    runtimes = misreading_runtimes(encoding, flagged)
    names = names_for(encoding, flagged)
    if names != encoding.names:  # a sibling must read the rest of the text too
        everything = flagged + "".join(set(encoding.decode(facts.sample)))
        names = names_for(encoding, everything)
        runtimes = tuple(dict.fromkeys(runtimes + misreading_runtimes(encoding, everything)))
    if not runtimes:
        return names, None
    return names, note("vendor_characters", ", ".join(runtimes), count=count, place=place)

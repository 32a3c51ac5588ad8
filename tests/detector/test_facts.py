"""The scanner's tallies, from piece to piece."""

from bytetell.detector.facts import Facts
from bytetell.encodings.catalogue import BY_NAME, WINDOWS_1252


def test_an_encoding_that_is_kept_but_was_never_asked_for_counts_each_piece_once():
    shift_jis, piece = BY_NAME["Shift_JIS"], "東京\n".encode("cp932")
    facts = Facts(piece, None, complete=True)
    facts.take(piece, is_last=False)
    facts.advance(WINDOWS_1252, [shift_jis])
    facts.take(piece, is_last=True)
    total = facts.total(shift_jis)
    assert (total.offset, total.ended_lines, total.characters) == (2 * len(piece), 2, 4)

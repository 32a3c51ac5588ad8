"""The option `profile`, on one input at a time."""

import random
import re
from dataclasses import replace
from pathlib import Path

import pytest

import bytetell
from bytetell.encodings.catalogue import CATALOGUE
from bytetell.profiles import Profile
from tests.drops import GERMAN, PICTURE, RUSSIAN
from tests.senders import CZECH, SHORT, SHORT_TEXT, codes, learned, long_files

STORED = Path(__file__).parent / "files/stored"
PLAIN = b"1001;Smith;12.50\n" * 10_000


def test_nothing_is_learned_unless_asked():
    assert bytetell.detect(SHORT).profile is None


@pytest.mark.parametrize("data", [SHORT, CZECH.encode("cp852"), CZECH.encode("utf-16"), b"a", b"", PICTURE])
def test_a_new_profile_changes_no_verdict(data):
    verdict = bytetell.detect(data, profile="new")
    assert verdict.profile
    assert replace(verdict, profile=None) == bytetell.detect(data)


def test_a_senders_past_settles_a_short_file_and_learns_nothing_from_it():
    with pytest.raises(bytetell.Error, match="confidence"):
        bytetell.decode(SHORT, min_confidence=0.95)
    assert bytetell.decode(SHORT, min_confidence=0.95, profile=learned()) == SHORT_TEXT
    assert bytetell.detect(SHORT, profile=learned()).profile == learned()


@pytest.mark.parametrize("data", [b"", b"plain", PICTURE], ids=["empty", "ascii", "binary"])
def test_what_shows_no_encoding_teaches_nothing(data):
    verdict = bytetell.detect(data, profile=learned())
    assert (verdict.profile, "sender_changed" in codes(verdict)) == (learned(), False)


def test_a_refusals_verdict_has_the_profile():
    with pytest.raises(bytetell.Error) as refusal:
        bytetell.decode(SHORT, min_confidence=1, profile=learned())
    assert refusal.value.verdict.profile == learned()


@pytest.mark.parametrize(("text", "codec"), [(RUSSIAN, "cp1251"), (CZECH, "cp852"), (CZECH, "utf-8")])
def test_a_sure_file_stays_so_and_its_change_is_noted(text, codec):
    data = text.encode(codec)
    assert bytetell.decode(data, profile=learned(), min_confidence=0.95, fail_on="damage") == text
    verdict = bytetell.detect(data, profile=learned())
    assert [note.severity for note in verdict.notes if note.code == "sender_changed"] == ["warning"]
    assert "sender_changed" not in codes(bytetell.detect(data, profile=verdict.profile))
    with pytest.raises(bytetell.Error, match="sender_changed"):
        bytetell.decode(data, profile=learned(), fail_on="sender_changed")


def test_among_equivalents_the_usual_one_is_named_and_is_no_change():
    verdict = bytetell.detect(GERMAN.encode("cp1250"), profile=learned())
    assert (verdict.encoding, "sender_changed" in codes(verdict)) == ("windows-1250", False)
    assert bytetell.detect(GERMAN.encode("cp1250")).encoding == "windows-1252"


def test_older_evidence_fades():
    profile = learned()
    for data in [*long_files("cp852").values()] * 4:
        profile = bytetell.detect(data, profile=profile).profile
    assert Profile.parse(profile).usual() == ["IBM852"]


def test_a_named_encoding_teaches():
    verdict = bytetell.convert(SHORT, Sink(), encoding="cp1250", profile="new")
    assert Profile.parse(verdict.profile).usual() == ["windows-1250"]


class Sink:
    def write(self, data):
        pass


@pytest.mark.parametrize("size", [7, 1000, 65_537, 10**6])
def test_words_beyond_the_sample_teach_however_they_are_cut(size):
    data = PLAIN + CZECH.encode("cp1250")
    chunks = [PLAIN[:-70], *(data[at : at + size] for at in range(len(PLAIN) - 70, len(data), size))]
    assert Profile.parse(bytetell.detect_stream(chunks, profile="new").profile).usual() == ["windows-1250"]
    assert Profile.parse(bytetell.detect(data, profile="new").profile) == Profile()


def test_explain_says_when_the_sender_decided():
    alone = bytetell.detect(SHORT)
    told = bytetell.detect(SHORT, profile=learned(), explain=True).explanation
    assert told.reasons[-1] == (
        "The sender decided: its other files favour windows-1250. "
        f"The bytes alone would say {alone.encoding}, with confidence {alone.confidence:g}."
    )
    assert len(told.reason_lines) == len(told.reasons)
    sure = bytetell.detect(CZECH.encode("cp1250"), profile=learned(), explain=True).explanation
    assert "decided" not in " ".join(sure.reasons)


def test_any_profile_is_short_and_safe_in_a_url_and_reads_back():
    chance, profile = random.Random(1), Profile()
    names = sorted((each.name for each in CATALOGUE), key=len)[-30:]
    for _ in range(300):
        votes = [dict.fromkeys(chance.sample(names, 3), 1 / 3) for _ in range(chance.randrange(1, 27))]
        assert profile.after(votes) == profile.after(votes[::-1])
        assert all(weight > 0 for _, weight in profile.prior(votes))
        profile = profile.after(votes)
        assert re.fullmatch(r"[A-Za-z0-9._~-]{1,512}", str(profile))
        assert Profile.parse(str(profile)) == profile


def test_every_damage_to_a_profile_is_refused():
    good = learned()
    changed = [good[:at] + ("1" if good[at] != "1" else "2") + good[at + 1 :] for at in range(len(good))]
    for bad in [*changed, *(good[:at] for at in range(len(good))), good + "0", good * 40, 5, "é"]:
        with pytest.raises(bytetell.Error, match="profile") as refusal:
            bytetell.detect(SHORT, profile=bad)
        assert refusal.value.code == "invalid_option"
    with pytest.raises(bytetell.Error, match="version 2, which needs a later"):
        bytetell.detect(SHORT, profile="v2.anything")


def test_a_stored_profile_of_version_1_opens():
    profile = (STORED / "profile-1.txt").read_text()
    assert Profile.parse(profile) == Profile((("windows-1250", 6.5), ("UTF-8", 1.0)), 0.05)
    assert bytetell.decode(SHORT, min_confidence=0.95, profile=profile) == SHORT_TEXT

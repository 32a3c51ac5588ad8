import gzip
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bytetell
from tests.drops import COMMAND, DAMAGED, GERMAN, PICTURE, RUSSIAN, deliver, files_in, write
from tests.packing import tarred, zipped

NAME = "1;Macioł\n"
SHORT = NAME.encode("cp1250")
DROP = [*COMMAND, "--min-confidence=0.99"]  # so that one letter is never enough
RELEASE = ["release", "held", "-o", "ready"]
DECISIONS = "bytetell-decisions.json"
STORED = Path(__file__).parents[1] / "files" / "stored"


@pytest.fixture
def hold(run):
    def drop(files, *flags):
        deliver(files)
        assert run(*DROP, *flags).code == 1

    return drop


def still_held():
    return [held.name for held in bytetell.review("held")]


def test_review_lists_by_sender_and_cause_and_changes_nothing(hold, run):
    hold({"b/x.csv": SHORT, "b/logo": PICTURE, "a/deep/y.csv": SHORT, "z.zip": zipped({"m/n": SHORT})})
    before = files_in(".")
    result = run("review", "held")
    assert [line for line in result.out.splitlines() if not line.startswith(" ")] == [
        "a: low_confidence",
        "b: low_confidence",
        "b: not_text",
        "incoming: low_confidence",
    ]
    assert "): Macioł\n      bytetell release held b/x.csv -o ready --encoding windows-1250\n" in result.out
    assert (result.code, result.err, files_in(".")) == (0, "4 held\n", before)


@pytest.mark.parametrize(
    "data",
    [
        SHORT,
        gzip.compress(SHORT),
        b"12;Smith\n" * 20_000 + SHORT,
        GERMAN.encode() + SHORT,
        GERMAN.encode().decode("cp1252").encode(),
        GERMAN.encode() + b"J\xc3",
        "1001    Gröttner      SKU   12.50   ".encode("cp273") * 3,
    ],
    ids=["short", "packed", "late", "mixed", "garbled", "cut", "ebcdic"],
)
def test_each_readings_command_writes_its_words(hold, run, data):
    hold({"a": data})
    (held,) = map(json.loads, run("review", "held", "--json").out.splitlines())
    assert held["command"] == held["readings"][0]["command"]
    texts = []
    for reading in held["readings"]:
        assert run(*shlex.split(reading["command"])[1:]).code == 0
        texts.append(Path("ready/a").read_text("utf-8"))
        assert reading["words"]
        assert all(word in texts[-1] for word in reading["words"])
        shutil.rmtree("ready")
        shutil.rmtree("held")
        hold({"a": data})
    assert len(set(texts)) == len({tuple(each["words"]) for each in held["readings"]}) == len(texts)


@pytest.mark.parametrize("lines", [1, 5000])
def test_an_unsure_part_beside_utf8_has_its_rivals_too(hold, run, lines):
    utf8 = "Köln Müller Straße\n" * lines
    hold({"a": utf8.encode() + SHORT})
    (held,) = bytetell.review("held")
    (right,) = [reading for reading in held.readings if "Macioł" in reading.words]
    assert len(held.readings) > 1 and sum(reading.confidence for reading in held.readings) < 1.001
    assert run(*shlex.split(right.command)[1:]).code == 0
    assert files_in("ready") == {"a": (utf8 + NAME).encode()}


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")
@pytest.mark.parametrize("name", ["it's $(a) *.csv", "-o", "[1].csv", "a\n\x1bb", os.fsdecode(b"\x94.csv")])
def test_a_command_is_safe_in_a_shell_whatever_the_name(hold, run, name):
    hold({name: DAMAGED, "1.csv": DAMAGED + b"1"})
    commands = [line for line in run("review", "held").out.splitlines() if "bytetell release" in line]
    (command,) = [each for each in commands if " 1.csv " not in each]
    subprocess.run(["bash", "-ec", f"{sys.executable} -m {command}"], check=True)
    assert (files_in("ready"), still_held()) == ({name: DAMAGED}, ["1.csv"])


def test_a_release_writes_where_the_drop_would_have_with_its_options(hold, run):
    inner = zipped({"in/c.csv.gz": gzip.compress(SHORT)})
    hold({"p/a.csv": SHORT, "p/b.csv.gz": gzip.compress(SHORT), "p/n.zip": inner}, "--line-endings=crlf")
    assert run(*RELEASE, "--encoding", "cp1250").code == 0
    text = "1;Macioł\r\n".encode()
    assert files_in("ready") == dict.fromkeys(["p/a.csv", "p/b.csv", "p/n.zip/in/c.csv"], text)
    assert list(files_in("held")) == [DECISIONS]


def test_a_released_member_joins_the_others_whatever_its_archive_is_called(hold, run):
    hold({"night.gz": gzip.compress(tarred({"a": SHORT, "b": b"b"}))})
    assert run(*RELEASE, "--encoding", "cp1250").code == 0
    assert files_in("ready") == {"night.gz/a": NAME.encode(), "night.gz/b": b"b"}


def test_an_archive_that_was_held_whole_is_unpacked_and_stays_while_a_member_is_refused(hold, run):
    hold({"a.zip": zipped({"m": SHORT}), "b.zip": zipped({"m": SHORT, "n": PICTURE})}, "--no-unpack")
    assert run(*RELEASE, "--encoding", "cp1250").code == 1
    assert files_in("ready") == dict.fromkeys(["a.zip/m", "b.zip/m"], NAME.encode())
    assert still_held() == ["b.zip"]


@pytest.mark.parametrize(
    ("names", "released"),
    [
        (["p/a.csv"], ["p/a.csv"]),
        (["held/p/a.csv"], ["p/a.csv"]),
        (["./held/p/a.csv", "incoming/../held/pp"], ["p/a.csv", "pp/c.csv"]),
        (["held/p/a.csv", "held/p/a.csv.json", "held/p/q"], ["p/a.csv", "p/q/b.txt"]),  # held/p/* in a shell
        (["p/"], ["p/a.csv", "p/q/b.txt"]),
        (["**/*.csv"], ["p/a.csv", "pp/c.csv"]),
        (["pp", "p/q"], ["p/q/b.txt", "pp/c.csv"]),
    ],
)
def test_a_name_is_a_file_a_folder_or_a_glob(hold, run, names, released):
    hold(dict.fromkeys(["p/a.csv", "p/q/b.txt", "pp/c.csv"], SHORT))
    assert run(*RELEASE, *names, "--encoding", "cp1250").code == 0
    assert (sorted(files_in("ready")), len(still_held())) == (released, 3 - len(released))


@pytest.mark.parametrize("name", ["b", "a.json", "../incoming/a", "*.csv", ""])
def test_a_name_that_is_not_held_stops_the_release(hold, run, name):
    hold({"a": SHORT})
    result = run(*RELEASE, "a", name, "--accept")
    assert (result.code, "No file is held as" in result.err, still_held()) == (3, True, ["a"])


def test_a_reason_alone_releases_nothing(hold, run):
    hold({"a": SHORT})
    assert (run(*RELEASE, "held/a.json", "--accept").code, still_held()) == (3, ["a"])


def test_encoding_lifts_only_the_gate_on_confidence(hold, run):
    hold({"a": SHORT, "binary": PICTURE, "damaged": SHORT + b"\x81"})
    hold({"sure": RUSSIAN.encode("cp1251") * 3}, "--fail-on=few_high_bytes,mixed_encodings", "--include=utf8")
    assert run(*RELEASE).code == 1
    assert len(still_held()) == 4
    result = run(*RELEASE, "--encoding", "cp1250", "--include=", "--json")
    ends = [each["error"] and each["error"]["code"] for each in map(json.loads, result.out.splitlines())]
    assert ends[:3] == [None, "not_text", "undecodable"]
    assert (result.code, files_in("ready")) == (1, {"a": NAME.encode()})
    result = run(*RELEASE, "sure", "--encoding", "cp1252", "--include=")
    assert (result.code, "It reads as windows-1251" in result.err) == (1, True)


def test_accept_needs_a_name_and_lifts_the_whole_gate(hold, run):
    hold({"a": DAMAGED, "cut": GERMAN.encode() + b"J\xc3"})
    assert (run(*RELEASE, "--accept").code, len(still_held())) == (2, 2)
    assert run(*RELEASE, ".", "--accept", "--encoding=utf8").code == 0
    assert files_in("ready") == {"a": DAMAGED, "cut": f"{GERMAN}J\ufffd".encode()}


def test_a_release_can_take_back_the_drops_ungarble(hold, run):
    garbled = GERMAN.encode().decode("cp1252").encode() + DAMAGED
    hold({"a": garbled}, "--ungarble")
    assert run(*RELEASE, "a", "--accept", "--no-ungarble").code == 0
    assert files_in("ready") == {"a": garbled}


def test_a_release_replaces_no_other_content(hold, run):
    hold({"a.csv": SHORT, "b.csv": SHORT})
    hold({"a.csv": b"2" + SHORT})
    write("ready/a.csv", b"newer")
    write("ready/b.csv", NAME.encode())
    result = run(*RELEASE, "--encoding", "cp1250", "--json")
    outputs = [json.loads(line)["output"] for line in result.out.splitlines()]
    assert outputs == ["ready/a~1.csv", "ready/a~2.csv", "ready/b.csv"]
    assert (Path("ready/a.csv").read_bytes(), len(files_in("ready")), still_held()) == (b"newer", 4, [])


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_decision_lasts_for_those_bytes_at_that_path_until_it_is_deleted(hold, run, spawn, jobs):
    files = {"a": SHORT, "b.gz": gzip.compress(SHORT), "c.zip": zipped({"m": SHORT})}
    hold(files)
    run(*RELEASE, "--encoding", "cp1250")
    released = files_in("ready")
    shutil.rmtree("ready")
    deliver(files | {"elsewhere": SHORT})
    assert spawn(*DROP, "--jobs", jobs).wait() == 1
    assert (files_in("ready"), still_held()) == (released, ["elsewhere"])
    document = json.loads(Path("held", DECISIONS).read_bytes())
    document["decisions"] = [entry for entry in document["decisions"] if entry["path"] != "b.gz"]
    write(f"held/{DECISIONS}", json.dumps(document).encode())
    hold(files | {"a": b"2" + SHORT})
    assert still_held() == ["a", "b.gz", "elsewhere"]


def test_two_releases_at_once_keep_both_their_decisions(hold, spawn):
    hold({f"{sender}/{number}": SHORT for sender in "ab" for number in range(20)})
    processes = [spawn(*RELEASE, sender, "--encoding=cp1250") for sender in "ab"]
    assert [process.wait() for process in processes] == [0, 0]
    assert len(json.loads(Path("held", DECISIONS).read_bytes())["decisions"]) == 40


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"version": 1,\n"decisions": [,]}', "line 2"),
        ('{"version": 2, "decisions": []}', "not version 2"),
        ('{"version": "1", "decisions": []}', "a whole number"),
        ('{"version": 1, "decisions": null}', "must be a list"),
        ('{"version": 1, "decisions": [], "decisions": []}', "stands twice"),
        ('{"version": 1, "decisions": [{"path": "a"}]}', "entry 1: it needs 'sha256'"),
    ],
)
def test_broken_decisions_stop_the_run_and_are_left_alone(hold, run, text, cause):
    hold({"a": SHORT})
    write(f"held/{DECISIONS}", text.encode())
    before = files_in(".")
    for result in (run(*DROP), run(*RELEASE, "a", "--accept")):
        assert (result.code, cause in result.err, files_in(".")) == (3, True, before)


def test_a_quarantine_that_does_not_exist_is_an_error(run):
    assert [run("review", "held").code, run(*RELEASE).code] == [3, 3]


def test_a_quarantine_of_version_1_is_reviewed_and_released():
    """Release 1.1.0 wrote it, for `bytetell convert incoming -o ready --quarantine held`."""
    shutil.copytree(STORED / "quarantine-1", "held")
    listed = bytetell.review("held")
    assert [(each.sender, each.path, each.cause) for each in listed] == [
        ("acme", "acme/orders.csv", "low_confidence"),
        ("acme", "acme/stock.csv.gz", "low_confidence"),
        ("incoming", "cut.csv.json", "has_note"),
        ("incoming", "night.zip/returns.csv", "low_confidence"),
        ("incoming", "logo.png", "not_text"),
        ("incoming", "cut.csv", "undecodable"),
    ]
    assert ("Macioł",) in [reading.words for reading in listed[0].readings]
    results = bytetell.release("held", "ready", ["acme", "night.zip"], encoding="cp1250")
    results += bytetell.release("held", "ready", "cut.csv~1.json", accept=True)
    assert [result.status for result in results] == ["converted"] * 4
    assert files_in("ready") == {
        "acme/orders.csv": "1;Macioł\n".encode(),
        "acme/stock.csv": "2;Macioł\n".encode(),
        "night.zip/returns.csv": "3;Macioł\n".encode(),
        "cut.csv.json": '{"name": "J\ufffdrgen"}\n'.encode(),
    }
    assert still_held() == ["logo.png", "cut.csv"]


def test_a_drop_goes_on_with_a_quarantine_of_version_1(hold):
    shutil.copytree(STORED / "quarantine-1", "held")
    before = files_in("held")
    hold({"acme/orders.csv": SHORT, "logo.png": DAMAGED})
    assert files_in("held").items() >= before.items()
    assert sorted(files_in("held").keys() - before.keys()) == ["logo~1.png", "logo~1.png.json"]

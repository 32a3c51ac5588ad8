"""Drops, reviews and releases with a senders file."""

import json
import random
import shlex
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import bytetell
from bytetell.detector.siblings import Clue, Siblings
from bytetell.options import Options
from bytetell.profiles import Profile
from tests.drops import COMMAND, FLAGS, GERMAN, JAPANESE, PICTURE, RUSSIAN, deliver, files_in, write
from tests.packing import zipped
from tests.senders import CZECH, SHORT, SHORT_TEXT, learned, long_files

STORED = Path(__file__).parents[1] / "files/stored"
SENDERS = Path("senders.json")
WITH = ["--senders", "senders.json"]


def of(sender, files):
    return {f"{sender}/{name}": data for name, data in files.items()}


def entries():
    return json.loads(SENDERS.read_bytes())["senders"]


def edit(**senders):
    SENDERS.write_text(json.dumps({"version": 1, "senders": senders}))


def noted(results):
    notes = {name: (result["verdict"] or {}).get("notes", ()) for name, result in results.items()}
    return {name for name in notes if any(note["code"] == "sender_changed" for note in notes[name])}


@pytest.fixture
def drop(run):
    def night(files, *flags):
        deliver(files)
        results = map(json.loads, run(*COMMAND, *FLAGS, *WITH, *flags).out.splitlines())
        return {result["filename"].removeprefix("incoming/"): result for result in results}

    return night


def test_siblings_settle_a_short_file_and_the_past_the_next(drop):
    results = drop(of("acme", {"short": SHORT, **long_files()}) | {"other/short": SHORT, "loose": b"a"})
    assert {
        name: (results[name]["sender"], results[name]["status"]) for name in results if "." not in name
    } == {
        "acme/short": ("acme", "converted"),
        "other/short": ("other", "held"),
        "loose": ("incoming", "converted"),
    }
    assert sorted(entries()) == ["acme", "incoming", "other"]
    profile = entries()["acme"]["profile"]
    assert drop({"acme/next": SHORT + b"\n"})["acme/next"]["status"] == "converted"
    assert Path("ready/acme/next").read_text("utf-8") == SHORT_TEXT + "\n"
    assert entries()["acme"]["profile"] == profile  # the profile's own guess teaches nothing


def test_many_other_files_do_not_drown_the_few_that_tell(drop):
    others = {f"{n}.png": PICTURE + b"\0%d" % n for n in range(60)} | {
        f"{n}.txt": f"{GERMAN}{n}".encode() for n in range(60)
    }
    results = drop(of("acme", others | long_files() | {"short": SHORT}))
    assert results["acme/short"]["status"] == "converted"


def test_the_same_sign_in_many_files_counts_once(drop):
    results = drop({f"acme/{number}": SHORT + b"%d\n" % number for number in range(30)})
    assert {result["status"] for result in results.values()} == {"held"}


def test_files_that_are_only_sure_together_teach(drop):
    words = ["Noč", "Luč", "Boč", "Jelič", "Těm", "Pěna", "Děda", "Lič", "Měl", "Kuře", "Čas", "Koč"]
    files = [f"1;{word}\n".encode("cp1250") for word in words]
    unsure = [data for data in files if bytetell.detect(data).confidence < 0.99]
    drop({f"acme/{number}": data for number, data in enumerate(unsure)})
    assert Profile.parse(entries()["acme"]["profile"]).usual()[0] == "windows-1250"


def test_a_change_is_noted_once_and_tonight_outweighs_the_past(drop):
    for night in range(3):
        assert not noted(drop(of("acme", long_files() | {"night": GERMAN.encode("cp1250") * (night + 1)})))
    changed = of("acme", long_files("cp852"))
    results = drop(changed | {"acme/short": SHORT_TEXT.encode("cp852")})
    assert noted(results) >= set(changed)
    assert Path("ready/acme/short").read_text("utf-8") == SHORT_TEXT
    assert not noted(drop(of("acme", long_files("cp852", 3))))


def test_a_sender_may_use_several_encodings(drop):
    texts = {"cp1251": RUSSIAN, "cp932": JAPANESE, "utf-8": SHORT_TEXT, "utf-16": GERMAN, "cp273": GERMAN}
    files = of("acme", {codec: text.encode(codec) for codec, text in texts.items()} | long_files())
    for night in (b"a", b"b"):
        assert not noted(drop(files | {"acme/night": CZECH.encode() + night}))
        assert {codec: Path("ready/acme", codec).read_bytes().decode() for codec in texts} == texts


def test_a_night_run_again_changes_nothing_even_after_the_sender_has_changed(drop):
    drop(of("acme", long_files()))
    night = {"acme/short": SHORT, "acme/utf8": CZECH.encode()}
    first = drop(night)
    for count in (6, 7, 8):
        drop(
            {f"acme/{name}": (GERMAN + "é" * count + " très où\n").encode("cp1252") * name for name in (1, 2)}
        )
    before = SENDERS.read_bytes(), SENDERS.stat().st_ino, files_in("ready")
    assert drop(night) == first
    assert (SENDERS.read_bytes(), SENDERS.stat().st_ino, files_in("ready")) == before


def test_results_depend_neither_on_workers_nor_on_order(spawn):
    files = of("acme", {"short": SHORT, "a.zip": zipped(long_files())}) | of(
        "ru", {"a": RUSSIAN.encode("cp866")}
    )
    deliver(files | {f"many/{n}": f"{CZECH}{n}č\n".encode(("cp1250", "cp852")[n % 2]) for n in range(60)})
    outcomes = []
    for jobs in ("1", "2"):
        outcomes += [(spawn(*COMMAND, *FLAGS, *WITH, "--jobs", jobs).communicate()[0], SENDERS.read_bytes())]
        SENDERS.unlink()
    assert outcomes[0] == outcomes[1]
    names = sorted(map(str, Path("incoming/many").iterdir()))
    one, other = (
        {r.filename: r for r in bytetell.detect_many(each, profile="new")} for each in (names, names[::-1])
    )
    assert one == other


def test_siblings_keep_a_bounded_choice_whatever_the_order():
    clues = [Clue(f"{CZECH}{n}\n".encode(("cp1250", "cp852", "utf-8")[n % 3]), n) for n in range(3000)]
    heard = []
    for seed in (1, 2):
        siblings = Siblings()
        for clue in random.Random(seed).sample(clues, len(clues)):
            siblings.add(clue)
        heard.append((siblings.digest(), siblings.votes(Options())))
    assert heard[0] == heard[1]
    assert len(heard[0][1]) == 26


def test_paths_name_the_sender_of_files_and_members(drop):
    edit(acme={"paths": ["acme-*.zip", "*/acme/**"]}, late={"paths": "**/*.txt"})
    files = {"acme-1.zip": zipped(long_files()), "all.zip": zipped({"acme/a": b"a", "b": b"b"})}
    results = drop(
        files | {"eu/acme/x/short.txt": SHORT, "eu/b.txt": b"b", "eu/acme-2.zip": zipped({"a": b"a"})}
    )
    assert {name: result["sender"] for name, result in results.items() if "csv" not in name} == {
        "all.zip/acme/a": "acme",
        "all.zip/b": "incoming",
        "eu/acme/x/short.txt": "acme",
        "eu/b.txt": "late",
        "eu/acme-2.zip/a": "eu",
    }
    assert results["eu/acme/x/short.txt"]["status"] == "converted"


def test_an_entry_overrides_the_flags_and_its_encoding_can_be_refuted(drop, run):
    edit(acme={"encoding": "cp1250"}, host={"encoding": "cp273", "record_length": 4})
    refuted = {"utf8": CZECH.encode(), "ru": RUSSIAN.encode("cp1251"), "png": PICTURE}
    files = of("acme", {"short": SHORT, "plain": b"a", **refuted})
    results = drop(
        files | of("host", {"a": "JörgKöln".encode("cp273"), "b": b"read me\n"}), "--encoding=cp1252"
    )
    assert files_in("ready") == {
        "acme/short": SHORT_TEXT.encode(),
        "acme/plain": b"a",
        "host/a": "Jörg\nKöln\n".encode(),
    }
    held = {name: result["error"]["code"] for name, result in results.items() if result["status"] == "held"}
    assert held == dict.fromkeys(["acme/utf8", "acme/ru", "host/b"], "other_reading") | {
        "acme/png": "not_text"
    }
    found = {result.filename: result.error for result in bytetell.detect_many("incoming", senders=SENDERS)}
    assert (found["incoming/acme/short"], found["incoming/acme/ru"].code) == (None, "other_reading")
    assert run("release", "held", "acme/ru", "-o", "ready", *WITH).code == 1
    assert run("release", "held", "acme/ru", "-o", "ready", *WITH, "--encoding=cp1251").code == 0
    assert Path("ready/acme/ru").read_bytes() == RUSSIAN.encode()


def test_an_entrys_encoding_never_misreads_a_part_in_another(drop):
    edit(acme={"encoding": "cp1250"})
    other = {"ru": RUSSIAN.encode("cp1251"), "utf8": RUSSIAN.encode()}
    drop(of("acme", {name: CZECH.encode("cp1250") * 2000 + data for name, data in other.items()}))
    assert files_in("ready") == {"acme/utf8": (CZECH * 2000 + RUSSIAN).encode()}


def test_one_answer_settles_a_sender(drop, run):
    short = {str(number): SHORT + b"%d\n" % number for number in range(3)}
    drop(of("acme", short | {"png": PICTURE}) | {"other/a": SHORT})
    before = SENDERS.read_bytes(), files_in("held")
    listed = bytetell.review("held", senders=SENDERS)
    assert [(each.name, each.asked_with) for each in listed] == [
        ("acme/0", None),
        ("acme/1", "acme/0"),
        ("acme/2", "acme/0"),
        ("acme/png", None),
        ("other/a", None),
    ]
    shown = run("review", "held", *WITH).out.splitlines()
    assert (SENDERS.read_bytes(), files_in("held")) == before
    (command,) = [line for line in shown if "release held acme" in line and "windows-1250" in line]
    assert run(*shlex.split(command)[1:]).code == 0
    assert files_in("ready") == {
        f"acme/{name}": data.decode("cp1250").encode() for name, data in short.items()
    }
    assert [each.name for each in bytetell.review("held")] == ["acme/png", "other/a"]
    assert drop({"acme/next": SHORT})["acme/next"]["status"] == "converted"


def test_a_persons_answer_outweighs_a_past_that_never_showed_the_page(drop):
    drop({"acme/german": GERMAN.encode("cp1250")})
    assert {each["status"] for each in drop({"acme/a": SHORT, "acme/b": SHORT + b"\n"}).values()} == {"held"}
    results = bytetell.release("held", "ready", "acme/a", encoding="cp1250", senders=SENDERS)
    assert [(each.filename, each.status) for each in results] == [
        (f"held/acme/{name}", "converted") for name in "ab"
    ]


def test_a_release_that_the_profile_decides_teaches_nothing(drop):
    drop({"acme/short": SHORT})
    drop(of("acme", long_files()))
    before = SENDERS.read_bytes()
    (result,) = bytetell.release("held", "ready", senders=SENDERS)
    assert (result.status, result.sender, SENDERS.read_bytes()) == ("converted", "acme", before)


@pytest.mark.parametrize(("entry", "folder"), [("ACME", "acme"), ("Köln", "ko\u0308ln")])
def test_an_entry_is_found_whatever_its_letter_case(drop, entry, folder):
    edit(**{entry: {"encoding": "cp1250"}})
    (result,) = drop({f"{folder}/short": SHORT}).values()
    assert (result["sender"], list(entries())) == (entry, [entry])
    assert files_in("ready") == {f"{folder}/short": SHORT_TEXT.encode()}


def test_an_entry_with_the_very_name_comes_first(drop):
    edit(ACME={"encoding": "cp1250"}, acme={})
    (result,) = drop({"acme/short": SHORT}).values()
    assert (result["sender"], result["status"]) == ("acme", "held")


def test_what_a_person_wrote_is_kept(drop):
    mine = {"comment": "Frau Müller, 555", "language": ["cs"], "paths": "a-*"}
    SENDERS.write_text(json.dumps({"version": 1, "owner": 7, "senders": {"acme": mine}}), "utf-8-sig")
    SENDERS.chmod(0o640)
    drop(of("acme", long_files()))
    assert (entries()["acme"].items() > mine.items(), json.loads(SENDERS.read_bytes())["owner"]) == (True, 7)
    assert SENDERS.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('{"version": 1,\n"senders": {,}}', "line 2"),
        ("", "it is empty"),
        ('{"version": 1,\n"owner": "Müller"}', "line 2 is not UTF-8"),
        ('{"version": 1, "Senders": {"acme": {}}}', "'Senders' would have no effect"),
        ('{"version": 1, "acme": {"encoding": "cp1250"}}', "'acme' would have no effect"),
        ("[]", "version"),
        ('{"version": 2}', "version 2"),
        ('{"version": 1, "senders": []}', "senders"),
        ('{"version": 1, "senders": {"a": {}, "a": {}}}', "'a' stands twice"),
        *(
            (json.dumps({"version": 1, "senders": {"acme": entry}}), f"sender 'acme': {named}")
            for entry, named in [
                ("cp1250", "an entry must"),
                ({"profile": "v1.x"}, "the profile is damaged"),
                ({"drops": {"a": 1}}, "1 is not"),
                ({"encoding": "klingon"}, "Option 'encoding'"),
                ({"paths": [1]}, '"paths"'),
                ({"min_confidence": 0}, "an entry cannot set 'min_confidence'"),
                ({"Fail-On": ""}, "an entry cannot set 'Fail-On'"),
                ({"Encodng": "cp1250"}, "an entry cannot set 'Encodng'"),
            ]
        ),
    ],
)
def test_a_broken_file_stops_the_run_and_is_left_alone(run, text, named):
    deliver({"acme/a": b"a"})
    SENDERS.write_text(text, "cp1252")
    for command in (
        COMMAND,
        ["detect", "incoming"],
        ["review", "incoming"],
        ["release", "incoming", "-o", "x"],
    ):
        done = run(*command, *WITH)
        assert (done.code, "senders.json" in done.err, named in done.err) == (3, True, True)
    assert (SENDERS.read_text("cp1252"), sorted(files_in("."))) == (text, ["incoming/acme/a", "senders.json"])


def test_runs_that_end_at_once_lose_nothing():
    def night(number):
        for sender in ("shared", f"own {number}"):
            write(f"in {number}/{sender}/a", f"{CZECH}{number}".encode("cp1250"))
        return list(bytetell.detect_many(f"in {number}", senders="new/senders.json"))

    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(night, range(8)))
    stored = json.loads(Path("new/senders.json").read_bytes())["senders"]
    assert (len(stored), len(stored["shared"]["drops"])) == (9, 8)


def test_a_senders_file_in_the_input_is_no_input():
    deliver({"a": b"a"})
    for _ in range(2):
        assert len(bytetell.convert_many("incoming", "ready", senders="incoming/senders.json")) == 1


def test_a_pipe_is_read_once(spawn):
    process = spawn("convert", "/dev/stdin", "-o", "ready", "--quarantine", "held", *WITH)
    process.communicate(CZECH.encode("cp1250"))
    assert files_in("ready") == {"stdin": CZECH.encode()}
    out, _ = spawn("detect", "-", "--json", "--profile", learned()).communicate(SHORT)
    assert json.loads(out)["verdict"]["confidence"] >= 0.95


def test_wrong_usage_is_named(run):
    deliver({"a": b"a"})
    assert "incoming/a/s.json: Not a directory" in run(*COMMAND, "--senders", "incoming/a/s.json").err
    assert "either" in run(*COMMAND, *WITH, "--profile", "new").err
    assert "is for a drop" in run("convert", "incoming/a", *WITH).err


def test_a_stored_senders_file_of_version_1_opens_whole(drop):
    shutil.copy(STORED / "senders-1.json", SENDERS)
    stored = entries()
    drop({"acme-1.zip": zipped({"short": SHORT}), "host/a": "JörgKöln".encode("cp273")})
    assert files_in("ready") == {"acme-1.zip/short": SHORT_TEXT.encode(), "host/a": "Jörg\nKöln\n".encode()}
    assert entries()["acme"]["drops"].items() > stored["acme"].pop("drops").items()
    assert "windows-1250" in entries()["acme"]["profile"]
    for name, entry in stored.items():
        assert entries()[name].items() >= {key: entry[key] for key in entry if key != "profile"}.items()

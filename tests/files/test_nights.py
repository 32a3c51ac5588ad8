"""Random nights of drops and releases, with failing writes and kills, lose nothing and touch nothing else."""

import errno
import gzip
import os
import random
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import pytest

import bytetell
from tests.drops import GERMAN, PICTURE, deliver, files_in, write
from tests.packing import zipped

# They collide as reasons, numbered names, folders, packed forms and the quarantine's own file.
NAMES = ["a.csv", "a.csv.json", "a~1.csv", "a.csv.gz", "d", "d/a.csv", "z.zip", "bytetell-decisions.json"]
MEMBERS = ["a.csv", "a.csv.json"]
BYSTANDERS = [
    "ready/mine.csv",
    "ready/a.csv.bak",
    "held/mine.csv",
    "held/a~2.csv",
    "held/a~3.csv.json",
    "a.csv",
]
STEPS = 14


class Killed(BaseException):
    pass


class Delivery(NamedTuple):
    name: str  # below the input
    output: str
    data: bytes
    text: bytes | None


@contextmanager
def failing(chance, fault):
    """From some change of the disk on, all fail, as after a kill. With an OSError, only that one does."""
    left = chance.randrange(10) if fault else float("inf")

    def guarded(call):
        def change(*arguments, **keywords):
            nonlocal left
            left -= 1
            if left == -1 or (left < 0 and fault is Killed):
                raise Killed if fault is Killed else OSError(errno.ENOSPC, "No space left on device")
            return call(*arguments, **keywords)

        return change

    with pytest.MonkeyPatch.context() as patch, suppress(Killed):
        patch.setattr(os, "fsync", guarded(bool))  # the real one only makes the test slow
        for name in ("link", "replace", "rename", "unlink", "mkdir"):
            patch.setattr(os, name, guarded(getattr(os, name)))
        yield


def content(chance):
    """Good, damaged or binary, and often the same as on another night. Gives the bytes and their text."""
    text = f"{GERMAN}{chance.randrange(6)}\n"
    damaged = f"{text}\ufffd\n"
    return chance.choice(
        [
            (text.encode("utf-16"), text.encode()),
            (damaged.encode("utf-16"), damaged.encode()),
            (damaged.encode("utf-16"), damaged.encode()),
            (PICTURE + text.encode(), None),
        ]
    )


def nights_files(chance):
    """Each file's path is in its bytes, so that no other file's copy can pass for its own."""
    files, deliveries = {}, []

    def make(name):
        data, text = content(chance)
        data, text = data + name.encode("utf-16-le"), text and text + name.encode()
        data = gzip.compress(data, mtime=0) if name.endswith(".gz") else data
        deliveries.append(Delivery(name, name.removesuffix(".gz"), data, text))
        return data

    names = chance.sample(NAMES, chance.randint(1, 4))
    for name in names:
        if name == "z.zip":
            files[name] = zipped({member: make(f"{name}/{member}") for member in MEMBERS})
        elif name != "d" or "d/a.csv" not in names:
            files[name] = make(name)
    return files, deliveries


def drop(chance, fault):
    """The night's files, and those of them that the report lets a pipeline delete."""
    files, deliveries = nights_files(chance)
    deliver(files)
    results, options = [], chance.choice([{}, {}, {}, {"fail_on": ""}])
    with failing(chance, fault):
        results = bytetell.convert_many("incoming", "ready", quarantine="held", **options)
    assert files_in("incoming") == files
    by_name = {f"incoming/{each.name}": each for each in deliveries}
    settled = [(by_name[result.filename], result) for result in results if result.status != "failed"]
    for delivery, result in settled:
        assert Path(result.output).read_bytes() == (delivery.data if result.error else delivery.text)
    return deliveries, [delivery for delivery, _ in settled]


def release(chance, fault):
    names = [held.name for held in bytetell.review("held")]
    if names:
        with failing(chance, fault):
            bytetell.release("held", "ready", chance.sample(names, min(3, len(names))), accept=True)


def play(chance, seen):
    for name in BYSTANDERS:
        write(name, name.encode())
    owed = set()
    for _ in range(STEPS):
        before, tonight = files_in("ready"), []
        fault = chance.choice([None, None, OSError, Killed])
        if chance.random() < 0.7:
            tonight, settled = drop(chance, fault)
            owed.update(settled)
        else:
            release(chance, fault)
        ready = files_in("ready")
        replaced = {each.output for each in tonight if ready.get(each.output) == each.text}
        drafts = {name for name in before if ".bytetell-" in name}
        assert all(ready.get(name) == before[name] for name in before.keys() - replaced - drafts)
        held = {(each.path, Path("held", each.name).read_bytes()) for each in bytetell.review("held")}
        for delivery in list(owed):
            if (delivery.name, delivery.data) in held:
                seen["held"] += 1
            elif delivery.text in [text for name, text in ready.items() if ".bytetell-" not in name]:
                seen["converted"] += 1
            else:
                assert delivery.text
                assert delivery.text in [before.get(name) for name in replaced], f"{delivery.name} is lost"
                seen["replaced"] += 1
                owed.remove(delivery)
        assert [Path(name).read_bytes() for name in BYSTANDERS] == [name.encode() for name in BYSTANDERS]
    assert sorted(os.listdir()) in (["a.csv", "held", "incoming", "ready"], ["a.csv", "held", "ready"])  # noqa: PTH208


@pytest.mark.parametrize("seed", range(4))
def test_every_input_or_its_text_can_be_found_until_a_good_file_replaces_it(tmp_path, monkeypatch, seed):
    seen = Counter()
    for game in range(int(os.environ.get("GAMES", "6"))):
        (folder := tmp_path / str(game)).mkdir()
        monkeypatch.chdir(folder)
        play(random.Random(f"{seed} {game}"), seen)
    assert seen.keys() == {"held", "converted", "replaced"}

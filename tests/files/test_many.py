import multiprocessing
import os
import random
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path

import pytest

import bytetell
from bytetell.results import encode_json
from tests.drops import GERMAN, PICTURE, account_for, files_in, nights_drop, write

LEGACY = GERMAN.encode("cp1252")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fresh_processes(**keywords):
    return ProcessPoolExecutor(2, multiprocessing.get_context("spawn"), **keywords)


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, fresh_processes])
def test_any_executor_gives_the_same_results_in_the_same_order(pool):
    files, fates = nights_drop()
    for name, data in files.items():
        write(f"incoming/{name}", data)
    with pool() as executor:
        found = bytetell.detect_many(
            [Path("incoming")], executor=executor, unpack=True, exclude=iter(["koi8-r"])
        )
        assert list(found) == list(bytetell.detect_many("incoming", unpack=True, exclude="koi8-r"))
        mending = {"errors": "repair", "ungarble": True, "exclude": ["koi8-r"]}
        results = bytetell.convert_many(
            ["incoming"], "ready", quarantine="held", executor=executor, **mending
        )
    account_for(fates, b"\n".join(map(encode_json, results)), files_in("ready"), files_in("held"))


def test_options_keep_their_meaning_in_other_processes():
    with fresh_processes() as executor:
        (result,) = bytetell.detect_many(write("a", LEGACY), executor=executor, include="iso8859-15")
    assert result.verdict.encoding == "ISO-8859-15"


@pytest.mark.parametrize("threads", [0, 2])
def test_endless_paths_are_taken_only_as_needed(threads):
    taken = count()
    paths = (write("a", LEGACY) if number == 0 else "a" for number in taken)
    with ThreadPoolExecutor(2) as executor:
        results = bytetell.detect_many(paths, executor=executor if threads else None)
        assert [result.verdict.encoding for result in islice(results, 3)] == ["windows-1252"] * 3
        results.close()
    assert next(taken) < (1000 if threads else 4)


def test_a_folder_is_listed_only_when_it_is_reached():
    write("d/a", LEGACY)
    Path("d/z").mkdir()
    results = bytetell.detect_many("d")
    next(results)
    write("d/z/late", LEGACY)
    assert [result.filename for result in results] == ["d/z/late"]


def test_a_very_large_folder_is_still_in_order():
    names = [f"d/{number}" for number in random.Random(1).sample(range(10**6), 10_001)]
    write(names[0], b"")
    for name in names[1:]:
        os.link(names[0], name)
    assert [result.filename for result in islice(bytetell.detect_many("d"), 50)] == sorted(names)[:50]


def test_every_input_has_a_result_when_the_workers_die():
    paths = [write(f"d/{number}", LEGACY) for number in range(10)]
    with fresh_processes(initializer=os._exit, initargs=[1]) as executor:
        for _ in range(2):  # the second time, the pool refuses the work
            results = bytetell.convert_many("d", "ready", executor=executor)
            assert [(each.filename, each.status, each.error.code) for each in results] == [
                (path, "failed", "worker_lost") for path in paths
            ]


@pytest.mark.parametrize(
    "options", [{"fallback": "klingon"}, {"errors": "repair"}, {"filename_encoding": "x"}]
)
def test_a_bad_option_is_raised_at_the_call(options):
    with pytest.raises(bytetell.Error, match=next(iter(options))):
        bytetell.detect_many([], **options)


@pytest.mark.parametrize("paths", [[], ["."], ["*.csv"]])
def test_finding_no_file_at_all_is_raised(paths):
    with pytest.raises(bytetell.Error) as caught:
        bytetell.convert_many(paths, "ready")
    assert caught.value.code == "no_files"


def test_any_file_system_of_fsspec_will_do(tmp_path):
    top = f"memory://{tmp_path.name}"
    paths = write("a.csv", LEGACY), f"file://{tmp_path}/{write('b.png', PICTURE)}", "nonsense://c"
    results = bytetell.convert_many(paths, f"{top}/ready", quarantine=f"{top}/held")
    assert [(result.status, result.output) for result in results] == [
        ("converted", f"{top}/ready/a.csv"),
        ("held", f"{top}/held/b.png"),
        ("failed", None),
    ]
    assert [result.verdict.encoding for result in bytetell.detect_many(top)] == [None, "UTF-8", "UTF-8"]

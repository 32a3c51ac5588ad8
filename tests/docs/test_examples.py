"""Runs the examples of the README and the guides, as they stand."""

import gzip
import hashlib
import json
import re
from pathlib import Path

import pytest
import yaml

import bytetell
from bytetell.verdict import DAMAGE
from tests.docs.manual import blocks, local, python, shell
from tests.drops import COMMAND, GERMAN, PICTURE, UNSURE, deliver, files_in, write
from tests.packing import zipped
from tests.senders import CZECH, SHORT, SHORT_TEXT, long_files
from tests.wire import metrics

ORDERS = CZECH.encode("cp1250")
EXPORT = gzip.compress(GERMAN.encode() + GERMAN.encode("cp1252"))


def assert_shows(session):
    """The command after `$` prints the lines below it. Confidences move with the model, so any will do."""
    command, *shown = re.sub(r"\b[01]\.\d+", "P", session).splitlines()
    printed = re.sub(r"\b[01]\.\d+", "P", shell(command.removeprefix("$ "))).splitlines()
    assert [line for line in shown if not any(each.startswith(line.rstrip("…")) for each in printed)] == []


@blocks("README.md#a-verdict", "command", "shown")
def test_the_first_verdict(server, command, shown):
    verdict, shown = json.loads(shell(local(command, server))), json.loads(shown.replace(", ...", ""))
    assert shown.pop("confidence") == pytest.approx(verdict["confidence"], abs=0.01)
    assert shown.pop("names").items() <= verdict["names"].items()
    assert shown.pop("notes")[0].items() <= verdict["notes"][0].items()
    assert shown.items() <= verdict.items()


@blocks("README.md#a-nightly-drop", "in_readme")
@blocks("drops.md#run-a-nightly-drop", "drop")
@blocks("drops.md#review", "review")
@blocks("drops.md#release", "release")
def test_a_drop_is_reviewed_and_released_and_the_sender_is_not_asked_about_again(
    in_readme, drop, review, release
):
    deliver({"acme/orders.csv": "1;Macioł\n".encode("cp1250"), "berg/export.csv.gz": EXPORT})
    assert [json.loads(line)["status"] for line in shell(in_readme, 1).splitlines()] == ["held", "converted"]
    assert_shows(review)
    shell(release)
    deliver({"acme/next.csv": SHORT})
    shell(drop)
    assert {name: data.decode() for name, data in files_in("ready").items()} == {
        "acme/orders.csv": "1;Macioł\n",
        "acme/next.csv": SHORT_TEXT,
        "berg/export.csv": GERMAN * 2,
    }


@blocks("drops.md#in-python", "code")
def test_a_drop_in_python(code, capsys):
    deliver({"acme/orders.csv": ORDERS, "acme/logo.png": PICTURE})
    python(code)
    assert capsys.readouterr().out == "incoming/acme/logo.png held not_text\n"
    assert files_in("ready") == {"acme/orders.csv": CZECH.encode()}


@blocks("verdicts.md#over-http", "commands")
def test_verdicts_over_http(server, origin, commands):
    write("orders.csv", ORDERS)
    write("export.csv.gz", gzip.compress(GERMAN.encode()))
    write("drop.zip", zipped({"a.csv": ORDERS}))
    commands = local(commands, server).replace("https://files.example/orders.csv", origin.serve(ORDERS))
    one, batch, archive, fetched = (json.loads(shell(line)) for line in commands.splitlines())
    verdicts = [one, fetched, *(each["verdict"] for each in archive["results"] + batch["results"])]
    assert [each["encoding"] for each in verdicts] == [*["windows-1250"] * 4, "UTF-8"]


@blocks("verdicts.md#by-command", "session")
def test_verdicts_by_command(session):
    menu = "café crème\n".encode("cp1252")
    deliver({"export.csv.gz": EXPORT, "menu.txt": menu, "people.csv": GERMAN.encode("utf-16")})
    assert_shows(session)


@blocks("conversion.md#convert-a-file", "commands")
def test_converting(server, commands):
    write("orders.csv", ORDERS)
    write("export.csv.gz", EXPORT)
    shell(local(commands, server))
    texts = {path.name: path.read_text("utf-8") for path in Path().glob("*.csv")}
    assert texts.pop("export.csv") == GERMAN * 2
    assert texts == dict.fromkeys(["orders.csv", "orders.utf8.csv", "fetched.csv"], CZECH)


@blocks("verdicts.md#in-python", "verdict")
@blocks("conversion.md#mixed-files", "mixed")
@blocks("conversion.md#the-gate", "gate")
@blocks("migrating.md#from-chardet", "chardet")
def test_the_examples_that_check_themselves(verdict, mixed, gate, chardet):
    for code in (verdict, mixed, gate, chardet):
        assert "assert" in code
        python(code)


@blocks("values.md#over-http", "command")
def test_values_over_http(server, command):
    values = json.loads(shell(local(command, server)))["values"]
    assert [each["text"] for each in values] == ["Köln", "Zürich", None]


@blocks("formats.md#the-quarantine", "sample")
def test_the_sample_of_decisions_settles_a_file(sample):
    deliver({"acme/orders.csv": UNSURE})
    write(
        "held/bytetell-decisions.json", sample.replace("0dbe…", hashlib.sha256(UNSURE).hexdigest()).encode()
    )
    shell(" ".join(["bytetell", *COMMAND]))
    assert files_in("ready") == {"acme/orders.csv": "xč\n".encode()}


@blocks("formats.md#the-senders-file", "sample")
def test_the_sample_of_senders_settles_a_file(sample):
    deliver({"acme-1.zip": zipped({"a.csv": SHORT}), "east/acme/b.csv": long_files()["0.csv"]})
    write("senders.json", sample.encode())
    results = bytetell.convert_many("incoming", "ready", quarantine="held", senders="senders.json")
    assert [(each.sender, each.status) for each in results] == [("acme", "converted")] * 2
    assert files_in("ready")["acme-1.zip/a.csv"] == SHORT_TEXT.encode()


@blocks("deployment.md#logs-and-metrics", "rules")
def test_the_alert_rules_watch_codes_that_exist_and_all_damage(server, rules):
    expressions = " ".join(rule["expr"] for rule in yaml.safe_load(rules)["groups"][0]["rules"])
    selectors = re.findall(r'(bytetell_\w+)\{code=~?"([^"]+)"', expressions)
    watched = {(name, code) for name, codes in selectors for code in codes.split("|")}
    assert watched <= set(metrics(server))
    assert {code for name, code in watched if name == "bytetell_notes_total"} == DAMAGE

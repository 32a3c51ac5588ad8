import json
import re
import subprocess
import sys
from dataclasses import fields, is_dataclass
from pathlib import Path

import grimp
import jsonschema_rs
import pytest
import requests
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bytetell import verdict
from bytetell.options import ConvertKeywords, DetectKeywords
from bytetell.results import encode_json
from bytetell.server import schemas
from bytetell.server.app import create_app
from bytetell.server.openapi import openapi_yaml
from bytetell.server.problems import PROBLEMS
from bytetell.server.settings import Settings
from tests.live import ROOT
from tests.wire import LEGACY, tar_of

COMMITTED = (ROOT / "openapi.yaml").read_text("utf-8")
CONTRACT = yaml.safe_load(COMMITTED)


def validate(document, schema):
    jsonschema_rs.validate(schema | {"components": CONTRACT["components"]}, document)


def test_the_committed_and_served_contracts_are_what_the_schemas_give(server):
    assert openapi_yaml() == COMMITTED, "Run `make openapi`."
    assert requests.get(f"{server.url}/openapi.yaml").content.decode() == COMMITTED


def test_every_route_is_in_the_contract():
    rules = [rule for rule in create_app(Settings()).url_map.iter_rules() if not rule.arguments]
    served = {(rule.rule.rstrip("/") or "/", *(rule.methods - {"HEAD", "OPTIONS"})) for rule in rules}
    assert served == {(path, method.upper()) for path, item in CONTRACT["paths"].items() for method in item}


@pytest.mark.parametrize("record", [value for value in vars(verdict).values() if is_dataclass(value)])
def test_every_field_of_the_verdict_is_in_its_schema(record):
    assert list(getattr(schemas, f"{record.__name__}Schema")().fields) == [
        field.name for field in fields(record)
    ]


@settings(derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck))
@given(st.builds(verdict.Verdict, explanation=..., media_type=..., parts=..., garbled=..., profile=...))
def test_the_serialiser_writes_what_the_schemas_would(any_verdict):
    schema = schemas.VerdictSchema(
        exclude=[name for name in ("explanation", "profile") if getattr(any_verdict, name) is None]
    )
    expected = json.dumps(schema.dump(any_verdict), ensure_ascii=False, separators=(",", ":"))
    assert encode_json(any_verdict).decode() == expected


@pytest.mark.parametrize(("path", "keywords"), [("detect", DetectKeywords), ("convert", ConvertKeywords)])
def test_the_contract_offers_the_librarys_options(path, keywords):
    parameters = CONTRACT["paths"][f"/v1/{path}"]["post"]["parameters"]
    assert {parameter["name"] for parameter in parameters} == keywords.__optional_keys__


def test_every_error_code_that_the_service_can_raise_has_a_status_and_an_example():
    modules = grimp.build_graph("bytetell", cache_dir=None).find_upstream_modules("bytetell.server.app")
    stems = [ROOT / "service" / name.replace(".", "/") for name in ("bytetell.server.app", *modules)]
    files = filter(Path.exists, (Path(f"{stem}{end}") for stem in stems for end in (".py", "/__init__.py")))
    source = "".join(file.read_text("utf-8") for file in files)
    raised = set(re.findall(r'\b(?:Transfer)?Error\(\s*"(\w+)",', source))
    assert {"not_text", "busy"} <= raised <= set(PROBLEMS)
    assert set(re.findall(r"code: (\w+)", COMMITTED)) >= set(PROBLEMS)
    assert set(re.findall(r"components/examples/(\w+)", COMMITTED)) == set(CONTRACT["components"]["examples"])


def test_the_examples_fit_their_schemas():
    operations = [operation for item in CONTRACT["paths"].values() for operation in item.values()]
    bodies = [body for op in operations for body in (op["responses"]["200"], op.get("requestBody")) if body]
    shown = [media for body in bodies for media in body["content"].values() if "example" in media]
    assert shown
    for media in shown:
        validate(media["example"], media["schema"])
    for example in CONTRACT["components"]["examples"].values():
        validate(example["value"], {"$ref": "#/components/schemas/Problem"})


def test_a_fetched_verdict_fits_its_schema(server, origin):
    answer = requests.post(f"{server.url}/v1/detect/url", json={"url": origin.serve(LEGACY), "explain": True})
    validate(answer.json(), {"$ref": "#/components/schemas/UrlVerdict"})


def test_an_archives_results_fit_their_schema(server):
    archive = tar_of({b"caf\xe9.csv": LEGACY, b"../out": b""})
    for query in ("explain=true", "filename_encoding=utf-8"):
        answer = requests.post(f"{server.url}/v1/detect/archive?{query}", archive).json()
        validate(answer, {"$ref": "#/components/schemas/Archive"})
        assert set(answer["results"][0]) <= set(schemas.BatchResultSchema().fields)


def test_schemathesis_finds_no_fault(start_server, tmp_path):
    server = start_server(url_fetch="off", token="s3cret")  # it makes up URLs, which must not be fetched
    # A form has no types: a number in place of the files arrives as one small file, which is valid.
    (tmp_path / "schemathesis.toml").write_text(
        '[[operations]]\ninclude-path = "/v1/detect/batch"\nchecks.negative_data_rejection.enabled = false\n'
    )
    command = [
        Path(sys.executable).with_name("schemathesis"),
        *("run", ROOT / "openapi.yaml", "--url", server.url, "--header", "Authorization: Bearer s3cret"),
        *("--max-examples=20", "--seed=1", "--phases=examples,coverage,fuzzing", "--no-color"),
        # The names of encodings and languages are not enumerated, so a valid string may be refused.
        "--exclude-checks=positive_data_acceptance",
    ]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert sum(event.get("route") == "/v1/detect" and event["status"] == 200 for event in server.events()) > 5

"""Every code block of the manual is given to a test, and every link and command in it leads somewhere."""

import re
import subprocess
from importlib import import_module
from importlib.util import find_spec
from urllib.parse import urljoin

import pytest
import requests

from tests.docs.manual import FENCED, PAGES, SECTIONS, sections, shell
from tests.live import ROOT

RUNNERS = ["tests.docs.test_examples", "tests.docs.test_recipes", "tests.check_package"]
TEXT = "".join(page.read_text("utf-8") for page in PAGES)


def test_every_code_block_is_given_to_a_test():
    tests = [each for name in RUNNERS for each in vars(import_module(name)).values()]
    marks = [mark for test in tests if callable(test) for mark in getattr(test, "pytestmark", ())]
    given = {
        getattr(case, "id", None) for mark in marks if mark.name == "parametrize" for case in mark.args[1]
    }
    with_code = {name for name, text in SECTIONS.items() if "```" in text}
    assert with_code
    assert with_code - given == set()


def resolves(folder, link):
    path, _, anchor = link.partition("#")
    return (folder / path).exists() and (not anchor or anchor in sections(folder / path))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_resolve(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", FENCED.sub("", page.read_text("utf-8")))
    links = [page.name * link.startswith("#") + link for link in links]
    assert [link for link in links if not resolves(page.parent, link)] == []


def test_the_readme_lists_every_page():
    listed = re.findall(r"\(docs/(\w+\.md)\)", SECTIONS["README.md#manual"])
    assert sorted(listed) == sorted(page.name for page in ROOT.glob("docs/*.md"))


def test_the_pages_that_the_code_names_exist():
    search = ["git", "grep", "-ohIE", r"docs/[a-z]+\.(md|svg|png)(#[a-z-]+)?", "--", ":!*.md"]
    named = set(subprocess.check_output(search, cwd=ROOT, text=True).split())
    assert [link for link in named if not resolves(ROOT, link)] == []


@pytest.mark.parametrize("path", ["/", "/docs", "/docs/"])
def test_the_links_of_the_served_pages_resolve(server, path):
    page = requests.get(server.url + path)
    links = re.findall(r'(?:href|src)="([^"#:]+)"', page.text)
    assert links
    assert [link for link in links if not requests.get(urljoin(page.url, link)).ok] == []


def test_the_make_targets_and_benchmarks_exist():
    targets = set(re.findall(r"`make ([\w-]+)", TEXT))
    assert targets - set(re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)) == set()
    modules = re.findall(r"python -m ([\w.]+)", TEXT)
    assert targets and modules
    assert [module for module in modules if not find_spec(module)] == []


def test_the_flags_exist():
    helps = shell("bytetell -h; for each in detect convert review release; do bytetell $each -h; done")
    named = set(
        re.findall(r"--[\w-]+", " ".join(re.findall(r"`(?:bytetell |release |review |--)[^`]*", TEXT)))
    )
    assert "--senders" in named
    assert named - set(re.findall(r"--[\w-]+", helps)) == set()

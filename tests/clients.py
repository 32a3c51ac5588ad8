"""Uploads a file with each common client, used in its ordinary way, and returns the answer's JSON."""

import json
import subprocess
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import httpx
import requests

_NODE_SCRIPT = """
const [url, path] = process.argv.slice(1);
fetch(url, {method: "POST", body: require("node:fs").readFileSync(path)})
  .then(response => response.text()).then(console.log);
"""


def _run(*command):
    return json.loads(subprocess.run(command, capture_output=True, check=True, timeout=120).stdout)


def _urllib(url, path):
    try:
        with urlopen(Request(url, path.read_bytes())) as response:
            return json.load(response)
    except HTTPError as refusal:
        with refusal:
            return json.load(refusal)


def _streamed(post, keyword):
    def upload(url, path):
        with path.open("rb") as file:
            return post(url, **{keyword: file}, timeout=120).json()

    return upload


CLIENTS = {
    "curl": lambda url, path: _run("curl", "-sS", "--data-binary", f"@{path}", url),
    "urllib": _urllib,
    "requests": _streamed(requests.post, "data"),
    "httpx": _streamed(httpx.post, "content"),
    "node": lambda url, path: _run("node", "-e", _NODE_SCRIPT, url, str(path)),
}

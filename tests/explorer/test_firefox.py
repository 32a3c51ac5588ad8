"""A drop and a download in Debian's Firefox. Playwright cannot drive it, so this speaks Marionette."""

import base64
import json
import shutil
import socket
import subprocess

import pytest

from tests.explorer.driving import APPENDED, DRAG, GERMAN, MIXED
from tests.live import wait_for


def receive(stream):
    """A message is its length, a colon and JSON."""
    length = b""
    while (byte := stream.read(1)).isdigit():
        length += byte
    return json.loads(stream.read(int(length)))


@pytest.fixture
def firefox(tmp_path):
    """Runs a WebDriver command, and gives its value. Downloads go to `tmp_path`."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("this test needs firefox on PATH")
    preferences = {
        "marionette.port": 0,
        "network.dns.disabled": True,  # with no proxy either, it reaches only the service
        "network.proxy.type": 0,
        "browser.download.folderList": 2,  # the folder that is named next
        "browser.download.dir": str(tmp_path),
    }
    (profile := tmp_path / "profile").mkdir()
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines), "utf-8")
    announced = profile / "MarionetteActivePort"
    with subprocess.Popen([program, "--headless", "--marionette", "--profile", profile]) as process:
        try:
            port = int(wait_for(lambda: announced.exists() and announced.read_bytes(), 90))
            with socket.create_connection(("127.0.0.1", port), 90) as link, link.makefile("rb") as stream:

                def run(command, **parameters):
                    message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
                    link.sendall(b"%d:%b" % (len(message), message))
                    *_, error, result = receive(stream)
                    assert not error
                    return result.get("value")

                receive(stream)  # the greeting
                run("NewSession", timeouts={"implicit": 30_000})
                yield run
        finally:
            process.terminate()


def test_a_mixed_file_is_dropped_and_saved(firefox, server, tmp_path):
    def find(selector):
        [reference] = firefox("FindElement", using="css selector", value=selector).values()
        return reference

    firefox("Navigate", url=server.url)
    for event in ("dragover", "drop"):
        dragged = [event, "joined.csv", base64.b64encode(MIXED).decode()]
        assert firefox("ExecuteScript", script=f"return ({DRAG})(arguments)", args=dragged, sandbox=None)
    assert firefox("GetElementText", id=find("#encoding")) == "windows-1252 + UTF-8"
    firefox("ElementClick", id=find("#download"))
    saved = tmp_path / "joined.utf8.csv"
    assert wait_for(lambda: saved.exists() and saved.read_bytes()).decode() == GERMAN + APPENDED

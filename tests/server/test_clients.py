"""An early answer reaches every kind of client. The benchmark does the same with 500 MB."""

import shutil
import zipfile

import pytest

from tests.clients import CLIENTS
from tests.wire import LEGACY


@pytest.fixture(scope="module")
def upload(tmp_path_factory):
    path = tmp_path_factory.mktemp("clients") / "large.csv"
    path.write_bytes(LEGACY * 400_000)  # several times what the sockets' buffers hold
    yield path
    path.unlink()


@pytest.fixture(params=CLIENTS)
def post(request):
    if request.param in ("curl", "node") and not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")
    return CLIENTS[request.param]


def test_a_large_upload_gets_its_verdict(server, post, upload):
    assert post(f"{server.url}/v1/detect", upload)["encoding"] == "windows-1251"


def test_an_archive_gets_its_results(server, post, tmp_path):
    with zipfile.ZipFile(tmp_path / "drop.zip", "w") as archive:
        archive.writestr("счета/март.csv", LEGACY * 5000)
    (result,) = post(f"{server.url}/v1/detect/archive", tmp_path / "drop.zip")["results"]
    assert (result["filename"], result["verdict"]["encoding"]) == ("счета/март.csv", "windows-1251")


def test_a_large_upload_gets_its_error(strict_server, post, upload):
    assert post(f"{strict_server.url}/v1/detect", upload)["code"] == "too_large"

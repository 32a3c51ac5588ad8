"""Inputs and checks that the HTTP tests share, and requests written byte by byte."""

import io
import tarfile
from collections import Counter
from http.client import HTTPResponse

import requests
from prometheus_client.parser import text_string_to_metric_families

RUSSIAN = "Вчера вечером мы получили новую партию товара и отправили её на склад в Москву.\r\n"
LEGACY = RUSSIAN.encode("cp1251")
ASCII_ROW = b"1001,Widget,blue,12.50,in stock\n"
# Too long for the sample to reach the Russian in its last line.
LATE_LEGACY = ASCII_ROW * 10_000 + LEGACY
FORM = "multipart/form-data; boundary=edge"


def problem(response, status, code):
    """Checks that the response is this problem, and returns its JSON."""
    assert (response.status_code, response.headers["Content-Type"]) == (status, "application/problem+json")
    document = response.json()
    assert (document["status"], document["code"]) == (status, code)
    return document


def answers(response):
    """The name, the encoding and the error code of each result."""
    return [
        (
            result["filename"],
            result["verdict"] and result["verdict"]["encoding"],
            result["error"] and result["error"]["code"],
        )
        for result in response.json()["results"]
    ]


def metrics(server):
    """Each sample's value, by its name and the sorted values of its labels."""
    families = text_string_to_metric_families(requests.get(f"{server.url}/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return Counter({(sample.name, *sorted(sample.labels.values())): sample.value for sample in samples})


def form(*parts):
    """A body for the content type FORM, from (Content-Disposition parameters, content) pairs."""
    heading = b"--edge\r\nContent-Disposition: form-data; %b\r\n\r\n%b\r\n"
    return b"".join(heading % part for part in parts) + b"--edge--\r\n"


def tar_of(members):
    """A tar whose names are the given bytes, as old tools write them."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.GNU_FORMAT, encoding="latin-1") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name.decode("latin-1"))
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def head(path, *headers):
    return "\r\n".join([f"POST {path} HTTP/1.1", "Host: localhost", *headers, "", ""]).encode()


def read_response(connection):
    """The next response on a socket, in the shape that `requests` gives."""
    with HTTPResponse(connection) as raw:
        raw.begin()
        response = requests.Response()
        response.status_code, response._content = raw.status, raw.read()
        response.headers.update(raw.headers)
        return response

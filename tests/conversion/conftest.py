from types import SimpleNamespace

import pytest

from bytetell.files.content import prepare
from bytetell.options import parse_options


@pytest.fixture(scope="session")
def convert():
    """Converts bytes, giving the `text`, the count `replaced` and the `verdict`."""

    def run(data, **options):
        with prepare([data], parse_options(options, converting=True)) as conversion:
            text = b"".join(conversion.chunks()).decode()
        return SimpleNamespace(text=text, replaced=conversion.replaced, verdict=conversion.verdict)

    return run

import pytest

from tests.live import LiveServer


@pytest.fixture(scope="session")
def strict_server(tmp_path_factory):
    """A service whose limits are quick to reach."""
    with LiveServer(
        tmp_path_factory.mktemp("strict"),
        url_allow="127.0.0.1",
        max_body="2MB",
        max_convert="1MB",
        read_timeout=0.7,
        fetch_timeout=0.7,
        transfer_timeout=3,
    ) as live:
        yield live

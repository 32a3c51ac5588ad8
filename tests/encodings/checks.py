import pytest

from training.tables.runtimes import RUNTIMES, NotInstalledError


def ask(runtime, jobs):
    """What a real runtime makes of each (name, bytes): the text, or None if it refuses."""
    try:
        return RUNTIMES[runtime](jobs)
    except NotInstalledError as missing:
        pytest.skip(str(missing))


def ours(encoding, data):
    try:
        return encoding.decoder("strict").decode(data, final=True)
    except UnicodeDecodeError:
        return None

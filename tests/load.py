"""Steady requests from several clients, for tests that stop something meanwhile."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection

from tests.wire import LEGACY


@contextmanager
def steady_load(port, clients=8):
    """Gives a live list of outcomes: a status, or an exception's name. A refused client stops."""
    outcomes = []
    done = threading.Event()

    def keep_asking():
        connection = HTTPConnection("127.0.0.1", port, timeout=30)
        while not done.is_set() and "ConnectionRefusedError" not in outcomes[-clients:]:
            try:
                connection.request("POST", "/v1/detect", LEGACY * 100)
                response = connection.getresponse()
                response.read()
                outcomes.append(response.status)
            except OSError as error:
                outcomes.append(type(error).__name__)
                connection.close()
        connection.close()

    with ThreadPoolExecutor(clients) as pool:
        running = [pool.submit(keep_asking) for _ in range(clients)]
        try:
            yield outcomes
        finally:
            done.set()
    for client in running:
        client.result()

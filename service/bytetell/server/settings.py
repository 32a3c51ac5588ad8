"""The service's settings: the BYTETELL_* environment variables, checked once at start."""

import math
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from marshmallow import ValidationError, fields, validate

from bytetell.errors import Error
from bytetell.options import parse_options
from bytetell.server.sources.addresses import AddressPolicy
from bytetell.server.spools import MOST_ACCOUNTS

_UNITS = {"": 1, "b": 1, "kb": 10**3, "mb": 10**6, "gb": 10**9, "kib": 2**10, "mib": 2**20, "gib": 2**30}
_MOST_SECONDS = 10**9  # as good as never, and within what timers can count
_SPOOL_BUDGET = 4 * 2**30
_SHORT_WAITS_SECONDS = 10  # for the headers, for a job's place, and for the client to read an error
_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def usable_cores(quota_file: Path = _CPU_QUOTA) -> int:
    """The cores that this process may run on, or fewer if its container has a CPU limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota, period = quota_file.read_text().split() if quota_file.exists() else ("max", "")
    return cores if quota == "max" else min(cores, math.ceil(int(quota) / int(period)))


@dataclass(frozen=True)
class Settings:
    bind: str = "127.0.0.1:8000"
    workers: int = field(default_factory=usable_cores)
    fallback: str | None = None
    token: str | None = field(default=None, repr=False)
    url_fetch: bool = True
    url_allow: AddressPolicy = field(default_factory=AddressPolicy)
    max_body: int = 8 * 2**30
    max_convert: int = 2**30
    max_jobs: int = 24
    max_spool: int | None = None
    read_timeout: float = 30
    fetch_timeout: float = 10
    transfer_timeout: float = 600

    @property
    def spool_budget(self) -> int:
        """Unless it is set, the budget has room for the largest conversion that is allowed."""
        return self.max_spool or max(_SPOOL_BUDGET, self.max_convert)

    @property
    def largest_conversion(self) -> int:
        return min(self.max_body, self.max_convert, self.spool_budget)

    @property
    def longest_request(self) -> int:
        """Seconds for a URL's JSON, the transfer in, the transfer out, and the short waits between them."""
        return math.ceil(self.read_timeout + 2 * self.transfer_timeout) + _SHORT_WAITS_SECONDS


def _bind(value: str) -> str:
    match = re.fullmatch(r"(?:[\w.-]+|\[[0-9a-fA-F:.]+\]):([0-9]{1,5})", value)
    if not match or int(match[1]) > 65535:
        raise ValueError(f"{value!r} is not HOST:PORT, such as 0.0.0.0:8000 or [::]:8000.")
    return value


def _fallback(value: str) -> str:
    parse_options({"fallback": value})
    return value


def _token(value: str) -> str:
    if not re.fullmatch(r"[!-~]+", value):
        raise ValueError("Only visible ASCII characters can be sent as a bearer token.")
    return value


def _size(value: str) -> int:
    match = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]+)?) *([a-z]*)", value.lower())
    if not match or match[2] not in _UNITS or (size := int(float(match[1]) * _UNITS[match[2]])) < 1:
        raise ValueError(f"{value!r} is not a size, such as 1048576, 500MB or 8GiB.")
    return size


_seconds = fields.Float(validate=validate.Range(min=0, max=_MOST_SECONDS, min_inclusive=False)).deserialize

_PARSERS: dict[str, Callable[[str], Any]] = {
    "bind": _bind,
    "workers": fields.Integer(validate=validate.Range(min=1, max=MOST_ACCOUNTS // 2)).deserialize,
    "fallback": _fallback,
    "token": _token,
    "url_fetch": fields.Boolean(error_messages={"invalid": "Must be on or off."}).deserialize,
    "url_allow": AddressPolicy.parse,
    "max_body": _size,
    "max_convert": _size,
    "max_jobs": fields.Integer(validate=validate.Range(min=1)).deserialize,
    "max_spool": _size,
    "read_timeout": _seconds,
    "fetch_timeout": _seconds,
    "transfer_timeout": _seconds,
}


def load_settings(environment: Mapping[str, str] = os.environ) -> Settings:
    """Raises `invalid_option` with the name of a bad variable. An empty one counts as unset."""
    values = {}
    for name, parse in _PARSERS.items():
        variable = f"BYTETELL_{name.upper()}"
        try:
            if value := environment.get(variable, "").strip():
                values[name] = parse(value)
        except ValidationError as problem:
            raise Error("invalid_option", f"{variable}: {' '.join(problem.messages)}") from None
        except (ValueError, Error) as problem:
            raise Error("invalid_option", f"{variable}: {problem}") from None
    return Settings(**values)

"""Logs as JSON lines: requests on standard output, gunicorn's own events on standard error."""

import os

import structlog
from gunicorn.config import Config
from gunicorn.glogging import Logger
from structlog.processors import JSONRenderer, TimeStamper, add_log_level, format_exc_info
from structlog.stdlib import ProcessorFormatter
from structlog.typing import Processor

REQUEST_ID = "X-Request-ID"
_STEPS: list[Processor] = [add_log_level, TimeStamper("iso", key="time"), format_exc_info, JSONRenderer()]


def new_request_id() -> str:
    return os.urandom(12).hex()


class JsonLogger(Logger):  # type: ignore[misc]
    def setup(self, cfg: Config) -> None:
        super().setup(cfg)
        structlog.configure(
            _STEPS, logger_factory=structlog.WriteLoggerFactory(), cache_logger_on_first_use=True
        )
        formatter = ProcessorFormatter(processors=[ProcessorFormatter.remove_processors_meta, *_STEPS])
        for handler in self.error_log.handlers:
            handler.setFormatter(formatter)

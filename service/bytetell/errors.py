"""The one exception that the package raises."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bytetell.verdict import Verdict


class Error(Exception):
    """A refusal. `code` is stable, and the same as over HTTP; `detail` names the cause."""

    def __init__(
        self,
        code: str,
        detail: str,
        *,
        verdict: Verdict | None = None,
        offset: int | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(code, detail)  # both, so that the error survives pickling
        self.code = code
        self.detail = detail
        self.verdict = verdict
        self.offset = offset
        self.line = line

    def __str__(self) -> str:
        return self.detail

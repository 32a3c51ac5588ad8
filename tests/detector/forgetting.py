"""Takes a language out of the loaded model for a while."""

from contextlib import contextmanager
from unittest.mock import patch

from bytetell.detector.decide import shortlist
from bytetell.detector.model import model
from bytetell.encodings.languages import COLUMN, iso_code


def _forget_tables():
    shortlist._table.cache_clear()
    shortlist._prior_costs.cache_clear()


@contextmanager
def without_language(language):
    """Columns are trained apart, so this is the model that was never taught the language."""
    columns = [column for name, column in COLUMN.items() if iso_code(name) == language]
    tables = {name: getattr(model(), name).copy() for name in ("_rows", "_alone_costs")}
    for costs in tables.values():
        costs[:, columns] = costs[:, [COLUMN["und"]]]
    try:
        with patch.multiple(model(), **tables):
            _forget_tables()
            yield
    finally:
        _forget_tables()

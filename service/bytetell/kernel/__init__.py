"""The hot loops: typed Python that Cython compiles. They hold no tuned number and no encoding's name.

The build joins the files into one extension, so that the C compiler can inline across them, and that
extension then stands in for each of them. So a name may be defined in one file only. Where the build found
no compiler, the same files run as plain Python.
"""

import sys
from importlib import import_module
from importlib.util import find_spec

# In the order of their dependencies. setup.py reads this line.
FILES = (
    "space",
    "steps",
    "decode",
    "counts",
    "scan",
    "familiar",
    "words",
    "reading",
    "rendered",
    "columns",
    "tuning",
    "model",
    "score",
    "context",
    "candidates",
    "combine",
    "posterior",
    "screen",
    "word_costs",
    "path",
    "shares",
    "units",
)

_EXTENSION = f"{__name__}._compiled"
COMPILED = find_spec(_EXTENSION) is not None
if COMPILED:
    sys.modules.update(dict.fromkeys((f"{__name__}.{name}" for name in FILES), import_module(_EXTENSION)))

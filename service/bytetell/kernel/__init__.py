"""The hot loops, in Cython's pure Python mode. They hold no fitted number and no encoding's name.

Each `.py` file is compiled as it stands. The `.pxd` file beside it declares its C types, and says which
functions run without the GIL. Where the build found no compiler, the same files run as plain Python.
"""

from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec

_STEPS = find_spec(f"{__name__}.steps")
COMPILED = bool(_STEPS and str(_STEPS.origin).endswith(tuple(EXTENSION_SUFFIXES)))

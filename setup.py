"""Compiles the kernel. Everything else about the package is in pyproject.toml."""

import ast
import os
import re
import shlex
import sys
from pathlib import Path

from Cython.Compiler import Options
from setuptools import Extension, setup

KERNEL = Path("service/bytetell/kernel")
JOINED = Path("build/kernel/_compiled.pyx")
_CONSTANT = r"^(\w+): Final\[Int\] = "
# No function returns this number, so it can signal an exception without taking the GIL.
_C_FUNCTION = r"\1@cython.cfunc\n\1@cython.exceptval(-2147483647, check=False)"
# What kernel/types.py stands in for.
_IN_CYTHON = {
    r"^from (?:bytetell\.kernel\.\w+|math) import (?:\([^)]*\)|.*)$": "",
    _CONSTANT: r"cdef enum: \1 = ",
    r"^@native\nclass": "@cython.final\ncdef class",
    r"^    (\w+): Public\[Any\]": r"    cdef public object \1",
    r"^    (\w+): Public\[(\w+)\]": r"    cdef public \2 \1",
    r"^( *)@with_objects$": _C_FUNCTION,
    r"^( *)@inner$": _C_FUNCTION + r"\n\1@cython.nogil",
    r"^( *)@inlined$": _C_FUNCTION + r"\n\1@cython.nogil\n\1@cython.inline",
    r"@unchecked$": "@cython.boundscheck(False)",
}


def _as_cython(source: str) -> str:
    exported = [f'globals()["{name}"] = {name}\n' for name in re.findall(_CONSTANT, source, re.MULTILINE)]
    for pattern, replacement in _IN_CYTHON.items():
        source = re.sub(pattern, replacement, source, flags=re.MULTILINE)
    return source + "".join(exported)


def joined_kernel() -> str:
    listed = re.search(r"^FILES = (\([^)]*\))", (KERNEL / "__init__.py").read_text("utf-8"), re.MULTILINE)
    sources = [(KERNEL / f"{name}.py").read_text("utf-8") for name in ast.literal_eval(listed[1])]
    JOINED.parent.mkdir(parents=True, exist_ok=True)
    JOINED.write_text(
        "\n".join([(KERNEL / "types.pxi").read_text("utf-8"), *map(_as_cython, sources)]), "utf-8"
    )
    return str(JOINED)


# Views are passed by value. With room for the usual eight dimensions, copying them costs more than the work.
Options.buffer_max_dims = 2
_GCC_FLAGS = ["-O3", "-g0", "-w", "-fwrapv", "-DCYTHON_INLINE=inline __attribute__((always_inline))"]
kernel = Extension(
    "bytetell.kernel._compiled",
    [joined_kernel()],
    # The caller's flags come last, so that they win.
    extra_compile_args=[] if sys.platform == "win32" else _GCC_FLAGS + shlex.split(os.getenv("CFLAGS", "")),
    define_macros=[("Py_LIMITED_API", "0x030B0000")],
    py_limited_api=True,
    optional=True,  # without a compiler the install still succeeds
)
# Bounds checks stay on, since the input is untrusted. No index is negative, and none is divided.
kernel.cython_directives = {
    "wraparound": False,
    "cdivision": True,
    "initializedcheck": False,
    "show_performance_hints": False,
    "auto_pickle": False,
}
setup(ext_modules=[kernel], options={"bdist_wheel": {"py_limited_api": "cp311"}})

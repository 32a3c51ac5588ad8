"""Compiles the kernel. Everything else about the package is in pyproject.toml."""

import os
import shlex
import sys
import tempfile
from pathlib import Path

from Cython.Build import cythonize
from Cython.Compiler import Options
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

KERNEL = Path("service/bytetell/kernel")
SHARED = "bytetell.kernel._shared"  # Cython's own support for typed views, compiled once for all modules
_GCC_FLAGS = ["-O3", "-g0", "-Wall", "-fwrapv", "-finline-limit=1200"]


class BuildKernel(build_ext):
    """Leaves the kernel uncompiled where no compiler works. Any other failure fails the install."""

    def build_extensions(self) -> None:
        self.parallel = os.cpu_count()
        if not self._can_compile():
            self.warn(
                "No C compiler with Python's headers works, so bytetell will run uncompiled and slowly."
            )
            self.extensions = []
        super().build_extensions()

    def _can_compile(self) -> bool:
        with tempfile.TemporaryDirectory() as folder:
            probe = Path(folder, "probe.c")
            probe.write_text("#include <Python.h>\n")
            try:
                self.compiler.compile([str(probe)], output_dir=folder)
            except (BaseError, CCompilerError):
                return False
        return True


def extension(name: str, source: str) -> Extension:
    flags = _GCC_FLAGS + shlex.split(os.getenv("CFLAGS", ""))  # the caller's come last, so that they win
    return Extension(
        name,
        [source],
        extra_compile_args=[] if sys.platform == "win32" else flags,
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
    )


# Views are passed by value. With room for the usual eight dimensions, copying them costs more than the work.
Options.buffer_max_dims = 2
modules = [
    extension(f"bytetell.kernel.{path.stem}", path.with_suffix(".py").as_posix())
    for path in sorted(KERNEL.glob("*.pxd"))
    if path.stem != "types"
]
setup(
    ext_modules=cythonize(
        [extension(SHARED, "build/_shared.c"), *modules],
        build_dir="build",
        include_path=["service"],
        shared_utility_qualified_name=SHARED,
        # Bounds checks stay on, since the input is untrusted. No index is negative, and none is divided.
        compiler_directives={
            "wraparound": False,
            "cdivision": True,
            "initializedcheck": False,
            "auto_pickle": False,
            "binding": False,
            "always_allow_keywords": False,  # a call with one argument then builds no tuple
            "show_performance_hints": False,  # they all ask to turn the bounds checks off
        },
    ),
    cmdclass={"build_ext": BuildKernel},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)

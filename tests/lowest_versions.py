"""Prints pip constraints that hold each dependency in pyproject.toml to its lowest declared version."""

import tomllib

from packaging.requirements import Requirement

from tests.live import ROOT

for line in tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]:
    requirement = Requirement(line)
    (lowest,) = (bound.version for bound in requirement.specifier if bound.operator == ">=")
    print(f"{requirement.name}=={lowest}")

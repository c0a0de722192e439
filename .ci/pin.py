"""Write requirements.txt: what pyproject.toml needs, at the versions installed in .venv."""

import argparse
import sys
import tomllib
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

ROOT = Path(__file__).parent.parent
PINS = ROOT / "requirements.txt"
HEADER = "# Written by `.venv/bin/python .ci/pin.py`. To change it, see docs/development.md.\n"
# Only PyTorch's CUDA build needs these, and it asks for them itself.
GPU_PREFIXES = ("cuda-", "nvidia-", "triton")


def closure(roots: list[str]) -> dict[str, str]:
    versions: dict[str, str] = {}
    seen: set[tuple[str, str]] = set()
    pending = [(line, "") for line in roots]
    while pending:
        line, asked_by_extra = pending.pop()
        requirement = Requirement(line)
        name = canonicalize_name(requirement.name)
        applies = not requirement.marker or requirement.marker.evaluate({"extra": asked_by_extra})
        if not applies or name.startswith(GPU_PREFIXES):
            continue
        try:
            installed = distribution(name)
        except PackageNotFoundError:
            sys.exit(f"{name} is needed but not installed. Install it in .venv and pin again.")
        if not requirement.specifier.contains(installed.version, prereleases=True):
            sys.exit(f"{line} is needed, not {installed.version}. Install it and pin again.")
        versions[name] = Version(installed.version).public
        for extra in ("", *requirement.extras):
            if (name, extra) not in seen:
                seen.add((name, extra))
                pending += [(needed, extra) for needed in installed.requires or []]
    return versions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if a package has no pin")
    arguments = parser.parse_args()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    versions = closure(project["dependencies"] + project["optional-dependencies"]["dev"])
    pins = [f"{name}=={version}" for name, version in sorted(versions.items())]
    if not arguments.check:
        PINS.write_text(HEADER + "\n".join(pins) + "\n", encoding="utf-8")
    elif missing := sorted(set(pins) - set(PINS.read_text(encoding="utf-8").splitlines())):
        sys.exit(f"requirements.txt lacks {', '.join(missing)}. Run .ci/pin.py without --check.")


if __name__ == "__main__":
    main()

"""Folders that ship with the package: the web app and the sample documents."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[2]


def bundled_folder(name: str) -> Path:
    """Inside the package when installed from a wheel, else at the top of the checkout."""
    installed = _PACKAGE / name
    return installed if installed.is_dir() else _PACKAGE.parents[1] / name

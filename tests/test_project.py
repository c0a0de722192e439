import ast
import re
import subprocess
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

from abreast.platform.settings import Settings

ROOT = Path(__file__).parents[1]


def imported_packages():
    for path in (ROOT / "backend").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield node.module.partition(".")[0]


def test_every_imported_package_is_pinned():
    pins = (ROOT / "requirements.txt").read_text().lower()
    pinned = set(re.findall(r"^([\w.-]+)==", pins.replace("_", "-"), re.M))
    providers = packages_distributions()
    for package in set(imported_packages()) - sys.stdlib_module_names - {"abreast"}:
        assert pinned & {name.lower().replace("_", "-") for name in providers[package]}, package


def test_the_server_starts_without_the_libraries_that_it_needs_late_or_never():
    modules = ", ".join(
        f"abreast.interfaces.{own}" for own in ("cli", "api.server", "mcp.endpoint")
    )
    program = f"import sys, {modules}; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    late = {"alembic", "docx", "lxml", "markdown_it", "mcp", "openpyxl", "scipy", "sklearn"}
    late |= {"anthropic", "chromadb", "ollama", "openai"}
    never = {"charset_normalizer", "pymupdf", "rapidocr", "torch", "transformers"}
    never |= {"anydoc", "chardet", "extract_msg", "olefile", "pillow_heif", "pptx", "xlrd"}
    assert "sqlalchemy" in imported
    assert (late | never).isdisjoint(imported)


def test_the_manual_lists_every_setting():
    listed = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/settings.md").read_text("utf-8"), re.M)
    assert listed == list(Settings.model_fields), "run: .venv/bin/python docs/settings.py"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8").lower(), re.M)
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}


def test_links_between_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
        for name, anchor in links:
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name} links to {name}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {name}#{anchor}"

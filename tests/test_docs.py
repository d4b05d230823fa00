"""The links, paths, imports and messages in the docs match the repository."""

import ast
import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from pkgutil import resolve_name

import pytest
from markdown_it import MarkdownIt
from markdown_it.token import Token

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(DOCS.rglob("*.md"))]
SOURCE = ("minefleet", "orchestrator", "workers", "bridge")
FOLDERS = (*SOURCE, "tests", "docs", "config", "docker", "benchmarks", ".github")

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@cache
def blocks(page: Path) -> list[Token]:
    return MarkdownIt().enable("table").parse(page.read_text())


def inlines(page: Path, *kinds: str) -> Iterator[Token]:
    return (
        token for block in blocks(page) for token in block.children or () if token.type in kinds
    )


def links(page: Path) -> Iterator[tuple[Path, str]]:
    """The file and the anchor of each link within the repository."""
    for token in inlines(page, "link_open", "image"):
        target = str(token.attrs.get("href") or token.attrs["src"])
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = [text for tag, text in pairwise(blocks(page)) if tag.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", text.content.lower()).replace(" ", "-") for text in headings}


def source_files() -> Iterator[Path]:
    for folder in (*SOURCE, "config", "docker", "tests/support"):
        for top in (ROOT / folder).iterdir():
            if top.name != "node_modules":
                files = top.rglob("*") if top.is_dir() else [top]
                yield from (file for file in files if file.suffix in (".py", ".js", ".toml"))


@every_page
def test_links_lead_to_a_file_and_a_heading(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken


@every_page
def test_repository_paths_exist(page):
    spans = [token.content for token in inlines(page, "code_inline")]
    # A path with capitals has a placeholder in it.
    paths = [span for span in spans if re.fullmatch(rf"({'|'.join(FOLDERS)})/[a-z0-9_./-]*", span)]
    assert not [path for path in paths if not (ROOT / path).exists()]


@every_page
def test_dotted_names_and_imports_exist(page):
    spans = [token.content for token in inlines(page, "code_inline")]
    names = [span for span in spans if re.fullmatch(r"minefleet(\.(?!json$)\w+)+", span)]
    for module, members in re.findall(r"from (minefleet\S*) import (.+)", page.read_text()):
        names += [f"{module}:{member.strip()}" for member in members.split(",")]
    assert all(resolve_name(name) is not None for name in names)


def test_the_index_lists_every_page():
    listed = {file for file, _ in links(DOCS / "README.md")}
    assert set(DOCS.rglob("*.md")) - listed == {DOCS / "README.md"}


def test_pages_that_the_source_names_exist():
    named = {path for f in source_files() for path in re.findall(r"docs/\S+?\.md", f.read_text())}
    assert named and not [path for path in named if not (ROOT / path).exists()]


def test_troubleshooting_quotes_real_messages():
    texts = []
    for file in source_files():
        if file.suffix == ".py":
            nodes = ast.walk(ast.parse(file.read_text()))
            texts += [str(node.value) for node in nodes if isinstance(node, ast.Constant)]
        else:
            texts.append(file.read_text())
    source = "\n".join(texts)
    page = (DOCS / "how-to" / "troubleshooting.md").read_text()
    cells = re.findall(r'^\| (".*?") \|', page, re.MULTILINE)
    pieces = [piece.strip(" ,") for cell in cells for piece in re.split('["…]', cell)]
    assert cells and not [piece for piece in pieces if piece not in source]

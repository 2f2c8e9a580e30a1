"""The site that `make site` has built."""

import inspect
import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

import carom

ROOT = Path(__file__).parents[2]
SITE = ROOT / "build/site"
LAB = SITE / "lab/index.html"
HEADERS = {ROOT / "include/carom.h": SITE / "reference/c.html"} | {
    header: SITE / f"reference/cpp/{header.stem}.html" for header in sorted((ROOT / "include/carom").glob("*.hpp"))
}
PYTHON = SITE / "reference/python/carom/index.html"
# The words of a header that no signature repeats.
SYNTAX = {"CAROM_API", "carom", "extern", "inline", "namespace", "public", "struct", "typedef"}


@pytest.fixture(scope="module")
def pages() -> dict[Path, BeautifulSoup]:
    assert LAB.exists(), "Run `make site` first."
    return {page: BeautifulSoup(page.read_text(), "html.parser") for page in SITE.rglob("*.html")}


def words(text: str) -> list[str]:
    return re.findall(r"[A-Za-z_]\w*", text)


def public_part(header: Path) -> str:
    text = re.sub(
        r"^namespace detail \{.*?^\}|^private:.*?^\};", "", header.read_text(), flags=re.DOTALL | re.MULTILINE
    )
    return re.sub(r"\A.*?extern \"C\"", "", text, flags=re.DOTALL)


def declarations(header: Path) -> str:
    """Read without Doxygen, so that what Doxygen drops is missed."""
    text = re.sub(r"/\*.*?\*/|//[^\n]*", "", public_part(header), flags=re.DOTALL)
    text = re.sub(r"^#(define|.*)", "", text, flags=re.MULTILINE)
    # A function's body, a type that is only named, an inherited constructor, and the second name of a type in C.
    body = r"(?<=\))[\w &]*(?::[^{;]*)?\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
    others = r"^ *(template <.*> )?(class|struct) \w+;|using [\w:]+;|^\} \w+;|(?<=^typedef struct )\w+ (?=\w+;)"
    return re.sub(f"{body}|{others}", " ", text, flags=re.MULTILINE)


def test_every_link_and_anchor_leads_somewhere_in_the_site(pages: dict[Path, BeautifulSoup]) -> None:
    anchors = {page: {tag["id"] for tag in soup.select("[id]")} for page, soup in pages.items()}
    links = {
        (page, str(tag[key]))
        for page, soup in pages.items()
        for key in ("href", "src", "action")
        for tag in soup.find_all(attrs={key: True})
    }
    assert len(links) > 1000
    for page, link in links:
        url = urlsplit(link)
        if not url.scheme:
            target = (page.parent / unquote(url.path)).resolve() if url.path else page
            assert not url.netloc and target.is_relative_to(SITE.resolve()) and target.is_file(), (page, link)
            assert not url.fragment or unquote(url.fragment) in anchors[target], (page, link)


def test_nothing_is_loaded_from_another_host(pages: dict[Path, BeautifulSoup]) -> None:
    elsewhere = r"\s*[\"']?(\w+:)?//"
    for page, soup in pages.items():
        for tag in soup.find_all(lambda tag: tag.name != "a"):
            for key in "src", "srcset", "href", "xlink:href", "data", "poster", "action":
                assert not re.match(elsewhere, str(tag.get(key, ""))), (page, tag.name)
    for file in SITE.rglob("*"):
        if file.suffix in (".css", ".html", ".js", ".svg"):
            assert not re.search(rf"(url\(|import\(?|fetch\(|<image[^>]*href=){elsewhere}", file.read_text()), file


def test_the_navigation_has_the_manual_the_references_and_the_lab(pages: dict[Path, BeautifulSoup]) -> None:
    listed = {SITE / str(link["href"]) for link in pages[SITE / "index.html"].select(".sidebar-tree a")}
    manual = [*ROOT.glob("docs/*.md"), ROOT / "CHANGELOG.md", ROOT / "NOTICES.md"]
    assert listed >= {SITE / page.relative_to(ROOT).with_suffix(".html") for page in manual}
    assert listed >= {*HEADERS.values(), PYTHON, LAB}
    assert LAB.read_bytes() == (ROOT / "build/lab/index.html").read_bytes()


def test_a_link_to_a_file_of_the_repository_shows_it(pages: dict[Path, BeautifulSoup]) -> None:
    assert pages[SITE / "docs/scenes.html"].select('article a[href="scene.schema.json.html"]')
    [listing] = pages[SITE / "docs/scene.schema.json.html"].select("article pre")
    assert listing.get_text() == (ROOT / "docs/scene.schema.json").read_text()


@pytest.mark.parametrize("header", HEADERS, ids=lambda header: header.name)
def test_a_header_has_every_declaration_and_comment_on_its_page(pages: dict[Path, BeautifulSoup], header: Path) -> None:
    page = pages[HEADERS[header]]
    # Words are counted, so a missing overload shows too.
    declared = Counter(word for word in words(declarations(header)) if word not in SYNTAX)
    assert declared
    assert not declared - Counter(word for signature in page.select(".sig") for word in words(signature.get_text()))
    shown = " ".join(words(page.get_text()))
    for line, block in re.findall(r"///([^\n]*)|/\*\*(.*?)\*/", public_part(header), re.DOTALL):
        # The name of a page of the manual may have become a link, under its title.
        for stretch in re.split(r"@name|docs/[\w-]+\.md", line + block):
            assert " ".join(words(stretch)) in shown


@pytest.mark.parametrize("name", carom.__all__)
def test_a_python_name_is_there_with_its_members_and_docstrings(pages: dict[Path, BeautifulSoup], name: str) -> None:
    value = getattr(carom, name)
    members = {name: value}
    if inspect.isclass(value):
        inside = dict.fromkeys(inspect.get_annotations(value)) | vars(value)
        members |= {f"{name}.{key}": member for key, member in inside.items() if not key.startswith("_")}
    for path, member in members.items():
        signature = pages[PYTHON].find(id=f"carom.{path}")
        assert signature and signature.parent, path
        if inspect.isfunction(member):
            assert set(inspect.signature(member).parameters) - {"self"} <= set(words(signature.get_text())), path
        if member is value or inspect.isfunction(member) or isinstance(member, property):
            written = set(words(member.__doc__ or "")) - {"Args", "Attributes", "doctest", "ELLIPSIS"}
            assert written <= set(words(signature.parent.get_text())), path

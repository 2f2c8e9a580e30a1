"""Writes build/site: the manual, the references for C++, C and Python, and the lab, which must be built first."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from sphinx.cmd.build import build_main

ROOT = Path(__file__).resolve().parents[1]
LAB = ROOT / "build/lab/index.html"
SITE = ROOT / "build/site"
WORK = ROOT / "build/site-work"
# What Sphinx reads. It has the layout of the repository, so that the manual's links hold.
PAGES = WORK / "pages"

PICTURES = (".png", ".svg")
LANGUAGES = {".c": "c", ".h": "c", ".cpp": "cpp", ".hpp": "cpp", ".js": "js", ".json": "json", ".py": "python"}


def write(name: str | Path, text: str) -> None:
    (PAGES / name).parent.mkdir(parents=True, exist_ok=True)
    (PAGES / name).write_text(text, encoding="utf-8")


def write_listing(file: Path) -> None:
    """A page that shows a file of the repository. A link to NAME finds the page NAME.md."""
    name = file.relative_to(ROOT)
    source = "/../../../" + name.as_posix()
    write(
        f"{name}.md",
        f"---\norphan: true\nnosearch: true\n---\n# {name.as_posix()}\n\n{{download}}`Download <{source}>`\n\n"
        f"```{{literalinclude}} {source}\n:language: {LANGUAGES.get(file.suffix, 'text')}\n```\n",
    )


def write_manual() -> None:
    readme = ROOT / "README.md"
    for page in readme, ROOT / "CHANGELOG.md", ROOT / "NOTICES.md", *ROOT.glob("docs/*.md"):
        text = page.read_text(encoding="utf-8")
        if page == readme:
            write("index.md", text + "\n" + (ROOT / "site/navigation.md").read_text(encoding="utf-8"))
        else:
            write(page.relative_to(ROOT), re.sub(r"(\]\((?:\.\./)?)README\.md", r"\1index.md", text))
        for link in re.findall(r"\]\(([^)#\s]+)", text):
            file = (page.parent / link).resolve()
            if file.suffix in PICTURES and file.is_file():
                (PAGES / file.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, PAGES / file.relative_to(ROOT))
            elif file.suffix != ".md" and file.is_file():
                write_listing(file)


def declarations() -> Iterator[tuple[Path, int, str]]:
    """The header, the line and the Breathe directive of all that is declared outside a class."""
    compounds = [
        compound for file in WORK.glob("xml/*.xml") for compound in ElementTree.parse(file).iter("compounddef")
    ]
    found = []
    for compound in compounds:
        kind, name = compound.attrib["kind"], compound.findtext("compoundname", "")
        if kind in ("class", "struct", "union") and "::" not in name.removeprefix("carom::"):
            found.append((compound, f"{{doxygen{kind}}} {name}"))
        elif kind in ("file", "namespace"):
            scope = f"{name}::" if kind == "namespace" else ""
            for member in compound.iter("memberdef"):
                # Some versions of Doxygen repeat a namespace's members in their file.
                if member.attrib["id"].startswith(compound.attrib["id"]):
                    overload = member.findtext("argsstring", "") if scope and member.get("kind") == "function" else ""
                    directive = f"{{doxygen{member.get('kind')}}} {scope}{member.findtext('name')}{overload}"
                    found.append((member, directive))
    for element, directive in found:
        [location] = element.findall("location")
        yield ROOT / location.attrib["file"], int(location.attrib["line"]), directive


def reference_of(header: Path, declared: list[tuple[Path, int, str]]) -> str:
    """In the header's own order, under its `@name` headings. Breathe alone would sort by kind, and part a type from
    its functions."""
    text = header.read_text(encoding="utf-8")
    opening = re.match(r"/\*.*?\*/|(//[^\n]*\n)*", text, re.DOTALL)
    assert opening
    parts = [(0, prose(opening[0]))]
    for group in re.finditer(r"@name ([^\n]*)(.*?)@\{", text, re.DOTALL):
        parts.append((text.count("\n", 0, group.start()) + 1, f"## {group[1]}\n\n{prose(group[2])}"))
    parts += [(line, f"```{directive}\n```") for file, line, directive in declared if file == header]
    language, name = LANGUAGES[header.suffix], header.relative_to(ROOT / "include").as_posix()
    return "\n\n".join([f"```{language}\n#include <{name}>\n```", *(part for _, part in sorted(parts))]) + "\n"


def prose(comment: str) -> str:
    """A comment as Markdown, with links to the pages of the manual that it names."""
    text = re.sub(r"^ *(//|/\*|\*(?!/)) ?| *\*/$", "", comment, flags=re.MULTILINE)
    return re.sub(r"docs/[\w-]+\.md", r"[](/\g<0>)", text)


def write_references() -> None:
    subprocess.run(["doxygen", "site/Doxyfile"], cwd=ROOT, check=True)
    declared = list(declarations())
    write("reference/c.md", "# C reference\n\n" + reference_of(ROOT / "include/carom.h", declared))
    rows = []
    for header in sorted(ROOT.glob("include/carom/*.hpp")):
        page = reference_of(header, declared)
        write(f"reference/cpp/{header.stem}.md", f"# {header.name}\n\n{page}")
        first_sentence = re.split(r"(?<=\.)\s", page.split("\n\n")[1])[0].replace("\n", " ")
        rows.append(f"| [{header.name}]({header.stem}.md) | {first_sentence} |")
    write("reference/cpp/index.md", (ROOT / "site/cpp.md").read_text(encoding="utf-8") + "\n".join(rows) + "\n")


def main() -> int:
    if not LAB.exists():
        sys.exit("The lab is not built. Run `make site`, which builds it first.")
    for folder in SITE, WORK:
        shutil.rmtree(folder, ignore_errors=True)
    write_manual()
    write_references()
    # It holds the lab's place in the navigation, and is then replaced.
    write("lab/index.md", "# Open the lab\n")
    options = ["--fail-on-warning", "--quiet", "--conf-dir", ROOT / "site", "--doctree-dir", WORK / "doctrees"]
    status = build_main([str(word) for word in (*options, PAGES, SITE)])
    if status == 0:
        shutil.copy(LAB, SITE / "lab/index.html")
    return status


if __name__ == "__main__":
    sys.exit(main())

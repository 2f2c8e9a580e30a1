"""Sphinx's settings. build.py gathers the pages that it reads."""

import re
import textwrap
from pathlib import Path
from typing import Any

from pygments.lexers.special import TextLexer
from sphinx.application import Sphinx
from sphinx.ext.napoleon.docstring import GoogleDocstring

ROOT = Path(__file__).resolve().parents[1]

project = "Carom"
[release] = re.findall(r"project\(carom VERSION ([0-9.]+)", (ROOT / "CMakeLists.txt").read_text(encoding="utf-8"))
# The last writes .nojekyll, without which GitHub Pages drops the folders whose names start with "_".
extensions = ["autoapi.extension", "breathe", "myst_parser", "sphinx.ext.githubpages"]

# A link that leads nowhere is an error, but for other libraries' types and for code that is no name.
nitpicky = True
nitpick_ignore_regex = [
    ("c(pp)?:identifier", ".*"),
    ("py:obj", ".*"),
    ("py:class", r"(collections|fractions|matplotlib|numpy|np|os|typing)\..*|Callable|Mapping|NDArray"),
]

myst_heading_anchors = 6
# Only dashes are prettified. Quotes stay straight, since many are of text to type.
smartquotes_action = "D"

breathe_projects = {"carom": ROOT / "build/site-work/xml"}
breathe_default_project = "carom"
breathe_default_members = ("members", "undoc-members")
breathe_domain_by_extension = {"h": "c", "hpp": "cpp"}
breathe_show_define_initializer = True
breathe_show_enumvalue_initializer = True
breathe_show_include = False
cpp_index_common_prefix = ["carom::"]

# AutoAPI reads the source, so it needs no compiled module and shows annotations as they are written.
autoapi_dirs = [ROOT / "python/carom"]
autoapi_root = "reference/python"
autoapi_template_dir = str(ROOT / "site/templates")
autoapi_add_toctree_entry = False
autoapi_options = ["members", "undoc-members", "imported-members", "special-members", "show-inheritance"]
default_role = "py:obj"
python_use_unqualified_type_names = True

maximum_signature_line_length = 90
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"Carom {release}"
html_static_path = ["static"]
html_css_files = ["carom.css"]
html_js_files = ["search.js"]
html_favicon = "static/icon.svg"
html_copy_source = False
html_show_copyright = False
html_domain_indices = False

_attributes: dict[str, str] = {}


def convert_docstring(app: Sphinx, what: str, name: str, obj: None, options: None, lines: list[str]) -> None:
    """Sets "Attributes:" aside, or each would be listed twice: once with its text and once with its type."""
    text = "\n".join(lines) + "\n"
    if section := re.search(r"^Attributes:\n((?: .*\n)+)", text, re.MULTILINE):
        for attribute, words in re.findall(r"^(\w+): (.*(?:\n .*)*)", textwrap.dedent(section[1]), re.MULTILINE):
            _attributes[f"carom.{name}.{attribute}"] = " ".join(words.split())
        text = text.replace(section[0], "")
    # In a property's docstring, Napoleon would take the words before a colon for a type.
    lines[:] = GoogleDocstring(text, what="function").lines()


def prepare_member(app: Sphinx, what: str, name: str, obj: Any, skip: bool, options: Any) -> bool | None:
    """Gives an attribute its text, and leaves out the special methods that only Python itself needs."""
    if name in _attributes:
        obj.docstring = _attributes[name]
    return True if re.search(r"\.__(slots|repr|hash|reduce|[gs]etstate|(deep)?copy)__$", name) else None


def shorten_types(app: Sphinx, page: str, source: list[str]) -> None:
    """AutoAPI names a type by the module that defines it. A "~" hides that, and ours are private."""
    if page.startswith(autoapi_root):
        source[0] = re.sub(r"\bcarom\._[a-z_]+\.", "", source[0])
        source[0] = re.sub(r"\b(collections\.abc|fractions|numpy\.typing)\.[A-Z]", r"~\g<0>", source[0])


def search_no_parameters(app: Sphinx) -> None:
    """Otherwise a search finds a C or C++ function once more for each of its parameters."""
    for language in "c", "cpp":
        domain: Any = app.env.get_domain(language)
        domain.get_objects = lambda every=domain.get_objects: (each for each in every() if "Param" not in each[2])


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-docstring", convert_docstring)
    app.connect("autoapi-skip-member", prepare_member)
    app.connect("source-read", shorten_types)
    app.connect("builder-inited", search_no_parameters)
    for language in "csv", "xyz":
        app.add_lexer(language, TextLexer)

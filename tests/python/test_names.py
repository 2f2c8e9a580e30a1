"""A body's name stays text, as other programs' parsers see it."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import carom

NAMES = [
    "<script>alert(1)</script>", '"/><image href="x" onerror="y', "]]>&amp;<!--", "=1+1", "+A1", "-2", "@SUM(A1)",
    "\t=1", "\r=1", "'=1", "'", "a,=1", "a;=1", 'a"",=1', "a\nb", "a\r\nb", " a ", "\u00a0a\u00a0", "#", "%41", "\\",
    "$x^$", "{}", "é球🎱", "\uffff", "\x1b[2J", "\x1a", "1,5", "007", "name", "ground",
]  # fmt: skip


def pair_with(name):
    return {
        "title": name,
        "bodies": [{"name": name, "radius": 1, "velocity": [1, 0]}, {"radius": 1, "position": [2, 0]}],
    }


@pytest.fixture(params=NAMES, ids=ascii)
def name(request, command):
    Path("scene.json").write_text(json.dumps(pair_with(request.param)))
    outputs = [word for ending in ("json", "csv", "xyz", "svg") for word in ("-o", f"out.{ending}")]
    result = command("run", "scene.json", "--until", 1, "--events", "events.csv", *outputs)
    assert result["bodies"][0]["name"] == request.param
    return request.param


def test_it_reads_back_and_is_no_formula_or_markup(name):
    for ending in "json", "csv", "xyz":
        assert carom.resolve(f"out.{ending}").names[0] == name, ending

    for table in "out.csv", "events.csv":
        with Path(table).open(newline="") as file:
            heading, first, *_ = csv.reader(file)
        assert len(first) == len(heading)
        assert first[1] in (name, "'" + name)
        assert first[1][0] not in "=+-@\t\r"

    scene = pair_with(name)
    for svg in Path("out.svg").read_text(), carom.resolve(scene)._repr_svg_(), carom.compare(scene)._repr_svg_():
        picture = ElementTree.fromstring(svg)
        assert not name.isprintable() or name in "".join(picture.itertext())
        for element in picture.iter():
            assert not element.tag.endswith(("script", "image"))
            assert "onerror" not in element.attrib
    assert "\x1b" not in repr(carom.resolve(scene))


@pytest.mark.parametrize("half", ["\ud800", "\udc00"], ids=ascii)
def test_half_a_surrogate_pair_is_refused(half):
    Path("scene.json").write_text(json.dumps(pair_with(half)))
    with pytest.raises(ValueError, match="half of a pair"):
        carom.resolve("scene.json")


@pytest.mark.parametrize(
    "path", ["../secret.csv", "below/../../secret.csv", "..\\secret.csv", "{}/secret.csv", "link.csv"]
)
def test_a_scene_reads_no_data_file_outside_its_folder(path, tmp_path):
    Path("secret.csv").write_text("x,y,radius\n0,0,1\n")
    Path("scenes/below").mkdir(parents=True)
    Path("scenes/link.csv").symlink_to(tmp_path / "secret.csv")
    Path("scenes/scene.json").write_text(json.dumps({"bodies": path.format(tmp_path)}))
    with pytest.raises(ValueError, match="outside the scene's folder"):
        carom.resolve("scenes/scene.json")

"""Pictures and plots."""

import subprocess
import sys
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import PIL.Image
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import carom


@pytest.fixture(autouse=True)
def no_open_figures():
    yield
    plt.close("all")


def test_only_numpy_is_imported():
    code = "import carom, sys; print({'scipy', 'matplotlib', 'gsd', 'dask'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "gsd.hoomd", None)
    with pytest.raises(ImportError, match="pip install gsd"):
        carom.World("gas").save("a.gsd")


def test_jupyter_gets_the_command_lines_picture(command, tmp_path):
    command("resolve", "break", "-o", "impact.svg")
    command("compare", "three-disks", "-o", "laws.svg")
    assert carom.resolve("break")._repr_svg_() == (tmp_path / "impact.svg").read_text()
    assert carom.compare("three-disks")._repr_svg_() == (tmp_path / "laws.svg").read_text()
    for subject in (carom.Scene.load("pile"), carom.World("gas"), carom.resolve("break", exact=True)):
        assert ElementTree.fromstring(subject._repr_svg_()).tag.endswith("svg")
    assert carom.Scene(bodies=[{"radius": -1}])._repr_svg_() is None


@pytest.mark.parametrize("name", [name for name in carom.examples() if name != "contact-matrix"])
def test_every_example_is_in_view(name):
    ax = carom.plot(name)
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    x, y = ax.collections[0].get_paths()[-1].vertices.mean(axis=0)
    assert left < x < right
    assert bottom < y < top


def test_shapes_are_drawn_in_place():
    scene = carom.Scene()
    scene.add_body(shape="box", size=(4, 2), position=(5, 1), angle=np.pi / 2, color="red")
    scene.add_ball((0, 0), (1, 0), radius=2)
    shapes = carom.plot(carom.World(scene)).collections[0]
    assert_allclose(
        sorted(path.get_extents().extents.tolist() for path in shapes.get_paths()), [[-2, -2, 2, 2], [4, -1, 6, 3]]
    )
    assert [1, 0, 0, 1] in shapes.get_facecolor().tolist()
    assert sorted(carom.plot(scene, values=[3, 7]).collections[0].get_array()) == [3, 7]


def test_a_series_is_plotted():
    pairs = carom.World("gas").survey(20)["pair_correlation"]
    (line,) = carom.plot(pairs).lines
    assert_array_equal(line.get_ydata(), pairs["g"])


def test_an_animation_plays_a_copy():
    world = carom.World("cradle")
    film = carom.animate(world, 3, frames=4)
    film.save("run.gif", writer="pillow", dpi=30)
    with PIL.Image.open("run.gif") as image:
        assert image.n_frames == 4
    assert "<script" in film._repr_html_()
    assert world.time == 0

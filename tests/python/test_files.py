"""Saving over a file changes nothing of it but its contents."""

from pathlib import Path

import pytest

import carom


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_file_keeps_its_permissions(mode):
    world = carom.World("gas")
    savers = [(carom.Scene.load("cradle"), ".json"), (carom.resolve("cradle"), ".json")]
    for saver, ending in [*savers, *((world, ending) for ending in (".json", ".xyz", ".gsd", ".checkpoint"))]:
        file = Path("saved" + ending)
        file.write_text("")
        file.chmod(mode)
        saver.save(file)
        assert file.stat().st_size > 0
        assert file.stat().st_mode & 0o777 == mode


@pytest.mark.parametrize("ending", [".json", ".csv", ".gsd"])
def test_a_link_stays_a_link_even_if_it_leads_to_no_file_yet(ending):
    link = Path("link" + ending)
    link.symlink_to("target")
    carom.World("gas").save(link)
    assert link.is_symlink()
    assert Path("target").stat().st_size > 0

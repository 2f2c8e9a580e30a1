import json
import re

import jsonschema
import pytest

import carom

TRIANGLE = {"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "triangles": [[0, 1, 2]]}


@pytest.fixture
def schema(root):
    return json.loads((root / "docs/scene.schema.json").read_text())


@pytest.mark.parametrize("name", carom.examples())
def test_examples_and_their_saved_states_are_valid(name, schema, root):
    validator = jsonschema.Draft7Validator(schema)
    validator.validate(json.loads((root / "scenes" / f"{name}.json").read_text()))
    validator.validate(carom.resolve(name).scene)


@pytest.mark.parametrize(
    "scene",
    [
        {"lew": "serial"},
        {"law": "cereal"},
        {"restitution": 2},
        {"gravity": [1]},
        {"gas": {"count": 9}},
        {"bodies": [{"radius": "big"}]},
        {"bodies": [{"shape": "compound", "parts": [{"shape": "mesh", **TRIANGLE}]}]},
        {"bodies": [{"shape": "compound", "parts": [{"radius": 1, "mass": 1}]}]},
    ],
)
def test_what_the_schema_refuses_carom_refuses(scene, schema):
    jsonschema.Draft7Validator.check_schema(schema)
    assert not jsonschema.Draft7Validator(schema).is_valid(scene)
    with pytest.raises(ValueError):
        carom.resolve({"bodies": [{"radius": 1}], **scene})


def keys_read_in(scene):
    """From the refusal of the key zzzzzzzz: those that it lists, and how many more there are."""
    with pytest.raises(ValueError) as refusal:
        carom.resolve(scene)
    listed, more = re.search(r"The choices are (.*?)(?: and (\d+) more)?\.$", str(refusal.value)).groups()
    return set(re.split(", | and ", listed)), int(more or 0)


def test_the_schema_has_the_readers_keys(schema):
    odd = {"zzzzzzzz": 1}
    shapes, joints = (
        schema["definitions"]["shape"]["enum"],
        schema["definitions"]["joint"]["properties"]["type"]["enum"],
    )
    pieces = [shape for shape in shapes if shape != "mesh"]  # a mesh is only ever a whole body
    places = {
        "body": [{"bodies": [{"shape": shape, **odd}]} for shape in shapes],
        "part": [{"bodies": [{"shape": "compound", "parts": [{"shape": shape, **odd}]}]} for shape in pieces],
        "joint": [{"joints": [{"type": kind, **odd}]} for kind in joints],
        "motor": [
            {"bodies": [{"radius": 1}], "joints": [{"type": "pin", "bodies": ["0"], "point": [0, 0], "motor": odd}]}
        ],
        "species": [{"gas": {"count": 2, "packing": 0.1, "mixture": [odd]}}],
        **{key: [{key: odd}] for key in ("domain", "thermostat")},
        "gas": [{"gas": {"shape": shape, **odd}} for shape in pieces if shape != "plane"],
        "oscillation": [{"bodies": [{"radius": 1, "oscillation": odd}]}],
        **{key: [{f"{key}s": [odd]}] for key in ("pair", "spring", "contact", "dent")},
    }
    for place, scenes in places.items():
        assert set().union(*(keys_read_in(scene)[0] for scene in scenes)) == set(
            schema["definitions"][place]["properties"]
        )
    listed, more = keys_read_in(odd)
    assert listed <= set(schema["properties"])
    assert len(listed) + more == len(schema["properties"])
    assert schema["properties"]["law"]["enum"] == list(carom.laws())

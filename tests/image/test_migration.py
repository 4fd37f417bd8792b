"""What released versions stored still opens, with the same words and probabilities."""

import json
import subprocess
import sys

import pytest

import flashgram
from flashgram.image.layout import FORMAT_VERSION, Header


@pytest.mark.parametrize("name", ["project", "library", "trained.model"])
def test_the_probabilities_are_those_that_the_release_gave(released, name):
    model, expected = flashgram.load(released / name), json.loads((released / "expected.json").read_bytes())[name]
    assert len(model.words) == expected["words"]
    for word, history, probability in expected["probabilities"]:
        assert model.probability(word, history) == pytest.approx(probability, rel=1e-12)


def test_an_old_image_keeps_every_spelling_and_its_identity(released):
    model = flashgram.load(released / "project")
    listed = (released / "project" / "vocabulary.txt").read_text("utf-8").splitlines()
    assert sorted(word for members in model.classes for word in members) == sorted(listed)
    assert (model.format, model.image[Header.VERSION], model.purpose) == (1, FORMAT_VERSION, "typing")
    assert model.stored == (released / "project" / "model.bin").read_bytes()


def test_the_releases_python_program_still_runs(released):
    (released / "project").rename(released / "my-board")
    output = subprocess.run([sys.executable, "use.py"], cwd=released, check=True, capture_output=True).stdout
    assert float(output.split()[0]) == pytest.approx(0.0256464907858156)


@pytest.mark.parametrize("name", ["writing", "typing", "messages"])
@pytest.mark.parametrize(("release", "version"), [("second_release", 2), ("third_release", 3)])
def test_formats_2_and_3_are_read_as_they_are(request, release, version, name):
    folder = request.getfixturevalue(release)
    model, expected = flashgram.load(folder / name), json.loads((folder / "expected.json").read_bytes())[name]
    assert (model.format, model.purpose, len(model.words)) == (version, name, expected["words"])
    assert model.image == (folder / name / "model.bin").read_bytes()
    for word, history, probability in expected["probabilities"]:
        assert model.probability(word, history) == pytest.approx(probability, rel=1e-12)


@pytest.mark.parametrize(("packets", "bare"), [("packets.txt", False), ("bare-packets.txt", True)])
def test_released_packets_unpack(second_release, packets, bare):
    model = flashgram.load(second_release / "messages")
    rows = (second_release / packets).read_text().splitlines()
    messages = (second_release / "messages.txt").read_bytes().splitlines()
    assert [model.unpack(bytes.fromhex(row), bare=bare) for row in rows] == messages

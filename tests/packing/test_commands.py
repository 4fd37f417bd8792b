"""`flashgram pack` and `unpack`."""

import subprocess

import pytest

from flashgram.runtime.model import ImageModel
from sketches import FLASHGRAM, image_of
from traffic import STORED_IMAGE, awkward_messages

MODEL = ImageModel(STORED_IMAGE)


@pytest.fixture
def run(tmp_path):
    def run_with(command, given, *options, image=STORED_IMAGE):
        (tmp_path / "model.bin").write_bytes(image)
        result = subprocess.run([FLASHGRAM, command, tmp_path, *options], input=given, capture_output=True)
        assert b"Traceback" not in result.stderr
        return result

    return run_with


def lines(items):
    return b"".join(item + b"\n" for item in items)


@pytest.mark.parametrize("options", [[], ["--bare"]])
def test_lines_of_any_bytes_come_back(run, options):
    messages = [*(message for message in awkward_messages(20) if b"\n" not in message), b"a\r", b"\x1b[2J"]
    packets = run("pack", lines(messages), *options).stdout
    assert packets == lines(MODEL.pack(message, bare=bool(options)).hex().encode() for message in messages)
    assert run("unpack", packets, *options).stdout == lines(messages)


def test_a_file_from_windows_gives_the_same_packets_or_names_the_cause(run):
    expected = lines(MODEL.pack(message).hex().encode() for message in ("hi", "", "the lake"))
    assert run("pack", "hi\r\n\r\nthe lake".encode("utf-8-sig")).stdout == expected
    assert b"UTF-16" in run("pack", "hi\r\n".encode("utf-16")).stderr


def test_bad_packets_are_named_and_the_others_keep_their_lines(run):
    good = MODEL.pack("the lake").hex().encode()
    result = run("unpack", lines([b"xyz", good[2:], MODEL.pack("a\nb").hex().encode(), good]))
    assert (result.returncode, result.stdout) == (1, b"\n\n\nthe lake\n")
    causes = [
        b"line 1: A packet is pairs of hex",
        b"line 2: The packet is damaged",
        b"line 3: The message holds a line",
    ]
    assert all(cause in error for cause, error in zip(causes, result.stderr.splitlines(), strict=True))


def test_a_model_for_another_purpose_names_the_cure(run):
    result = run("pack", b"hi\n", image=image_of(3_000))
    assert (result.returncode, result.stdout) == (1, b"")
    assert b"--for messages" in result.stderr

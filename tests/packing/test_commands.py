"""`flashgram pack` and `unpack`."""

import json
import subprocess

import pytest

import flashgram
from flashgram.disk.replaced_models import keep, note_succession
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


@pytest.mark.parametrize("bare", [[], ["--bare"]])
def test_frames_survive_padding_and_plain_text_passes(run, bare):
    frames = run("pack", b"the lake\n\n", "--framed", *bare).stdout.split()
    padded = lines([*(frame.ljust(32, b"0") for frame in frames), b"plain\0\0".hex().encode()])
    assert run("unpack", padded, "--framed", *bare).stdout == b"the lake\n\nplain\n"
    assert run("unpack", padded, "--framed").returncode == len(bare)


def test_printable_packets_are_told_from_plain_text_and_name_the_model_that_is_lacking(run):
    packed = run("pack", b"the lake\n", "--printable").stdout
    assert packed == MODEL.pack_printable("the lake").encode() + b"\n"
    assert run("unpack", packed.replace(b"\n", b" \n")).stdout == b"the lake\n"
    foreign = flashgram.load("ready:world-1").pack_printable("hi").encode()
    result = run("unpack", packed + lines([b"~10 minutes", foreign]), "--printable")
    assert (result.returncode, result.stdout) == (1, b"the lake\n~10 minutes\n\n")
    assert b"line 3: This was packed with ready:world-1" in result.stderr


def test_each_line_is_answered_before_the_next_arrives():
    command = [FLASHGRAM, "pack", "ready:en-small-1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for message in (b"one", b"two"):
            process.stdin.write(message + b"\n")
            assert process.stdout.readline().strip().decode() == flashgram.load(command[2]).pack(message).hex()


def test_packets_of_a_replaced_model_unpack_unless_they_are_bare(run, tmp_path, monkeypatch):
    monkeypatch.setenv("FLASHGRAM_DATA", str(tmp_path / "data"))
    newer = flashgram.load("ready:en-small-1")
    kept = keep(STORED_IMAGE, {})
    note_succession(STORED_IMAGE, newer.stored)
    packets = [MODEL.pack("the lake").hex(), newer.pack("new").hex(), MODEL.pack_printable("text")]
    assert run("unpack", lines(map(str.encode, packets)), image=newer.stored).stdout == b"the lake\nnew\ntext\n"
    result = run("unpack", MODEL.pack("a", bare=True).hex().encode(), "--bare", image=newer.stored)
    assert (result.returncode, result.stdout) == (1, b"")
    assert str(kept).encode() in result.stderr

    kept.write_bytes(STORED_IMAGE[:-9])
    result = run("unpack", lines(map(str.encode, packets[:2])), image=newer.stored)
    assert (result.returncode, result.stdout) == (1, b"\nnew\n")
    assert f"{kept} is damaged".encode() in result.stderr


def test_only_a_folders_own_history_bars_bare_packets(tmp_path):
    (tmp_path / "old.bin").write_bytes(STORED_IMAGE)
    for source, folder in (
        ("ready:en-small-1", "once"),
        (tmp_path / "old.bin", "twice"),
        ("ready:en-small-1", "twice"),
    ):
        model = flashgram.export(source, tmp_path / folder).model
    given = model.pack("the lake", bare=True).hex().encode()
    for folder, shown in (("once", b"the lake\n"), ("twice", b"")):
        flashgram.export(None, tmp_path / folder)
        result = subprocess.run([FLASHGRAM, "unpack", tmp_path / folder, "--bare"], input=given, capture_output=True)
        assert result.stdout == shown


def test_a_model_for_another_purpose_names_the_cure(run):
    result = run("pack", b"hi\n", image=image_of(3_000))
    assert (result.returncode, result.stdout) == (1, b"")
    assert b"--for messages" in result.stderr


def test_python_scores_messages_as_the_command_does(tmp_path):
    text = tmp_path / "messages.txt"
    text.write_text("I am on my way. See you *soon*.\nThank you. Call me when you get home.\n")
    result = subprocess.run([FLASHGRAM, "eval", "ready:en-small-1", text, "--json"], capture_output=True, check=True)
    assert flashgram.perplexity(flashgram.load("ready:en-small-1"), text) == json.loads(result.stdout)["perplexity"]

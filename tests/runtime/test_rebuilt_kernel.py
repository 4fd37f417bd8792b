"""kernel.wasm is committed as a binary. This compiles it anew, to show that the C sources behave as that file does."""

from itertools import islice

import flashgram
from flashgram.runtime.wasm import build, kernel
from traffic import traffic


def results(exports):
    writer, packer = flashgram.load(exports / "writing"), flashgram.load("ready:en-small-1", memory=256)
    for prompt in ("", "The voltage", "What is a capacitor?"):
        yield list(islice(writer.generate(prompt, flashgram.Sampling()), 20)), writer.next_words(prompt, 8)
    for message in traffic(20, seed=1):
        packet = packer.pack_framed(message)
        assert packer.receive(packet) == message.encode()
        packer.learn(message)
        yield packet, packer.suggest(message[:-2], 3), packer.keypad(message, "43", 3), packer.next_letters(message)


def test_a_kernel_that_is_compiled_now_gives_the_packaged_ones_results(third_release, tmp_path, monkeypatch):
    packaged = list(results(third_release))
    monkeypatch.setattr(kernel, "KERNEL", tmp_path / "kernel.wasm")
    kernel.KERNEL.write_bytes(build.compile_kernel())
    assert list(results(third_release)) == packaged

"""A loaded model runs the packaged C kernel. These tests hold it to the Python reference."""

import gc
import os
import random
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import pytest

from flashgram import FlashgramError
from flashgram.image.layout import CERTAIN
from flashgram.image.purpose import PurposeName
from flashgram.image.writer import pack
from flashgram.model import Sampling
from flashgram.purposes import purpose_of
from flashgram.runtime.model import ImageModel
from flashgram.runtime.reference.messages.packing import Packer
from flashgram.runtime.reference.typing import saving
from flashgram.runtime.reference.typing.next_letters import LETTER_CERTAIN
from flashgram.runtime.reference.typing.suggestions import Keyboard
from flashgram.runtime.wasm import build
from lab_texts import corpus_of, outcomes
from random_models import random_contents
from sketches import FLASHGRAM
from small_models import reciting
from traffic import STORED_IMAGE, awkward_messages, traffic


def listed(predictions):
    return [((guess.word or "").encode(), round(guess.probability * CERTAIN)) for guess in predictions]


def test_the_packaged_kernel_is_built_from_todays_source():
    if not build.KERNEL.read_bytes().endswith(build.stamp(build.sources())):
        pytest.fail("kernel.wasm is stale. Run `python -m flashgram.runtime.wasm.build`, and commit it.", pytrace=False)


def test_a_change_to_any_source_changes_the_stamp():
    sources = build.sources()
    assert {"fg_kernel.h", "fg_tables.c", "glue.h"} < set(sources)
    assert len({build.stamp(sources | {name: text + b" "}) for name, text in sources.items()}) == len(sources)


@pytest.mark.parametrize(("seed", "words"), [(0, 150), (1, 150), (2, 150), (5, 600)])
def test_it_types_learns_and_saves_as_the_reference(seed, words):
    model, rng = ImageModel(pack(random_contents(seed, words=words, contexts=200)), 200), random.Random(seed)
    keyboard, reader = Keyboard(model.reader, 200), model.reader
    for _ in range(15):
        line = " ".join(rng.choices([*model.words[:60], "Zoë", "qzx"], k=4))
        model.learn(line)
        keyboard.memory.learn(line.encode())
        text, keys = line[: rng.randrange(len(line))], "".join(rng.choices("23468", k=2))
        assert listed(model.suggest(text, 5)) == keyboard.complete(text.encode(), 5)
        assert listed(model.keypad(f"{line} ", keys, 5)) == keyboard.keypad(f"{line} ".encode(), keys.encode(), 5)
        letters = [
            (letter, chance * CERTAIN // LETTER_CERTAIN) for letter, chance in keyboard.next_letters(text.encode())
        ]
        assert listed(model.next_letters(text)) == letters
        guesses = reader.predict(reader.prompts.context(line.encode()), 0, 5)
        assert listed(model.next_words(line, 5)) == [(reader.spell(word), chance) for word, chance in guesses]
    model.save_memory(ours := bytearray(512))
    saving.save(keyboard.memory, theirs := bytearray(512))
    assert ours == theirs


@pytest.mark.parametrize("purpose", ["writing", "typing"])
@pytest.mark.parametrize("temperature", [1, 0.7, 0])
def test_it_writes_the_lines_of_the_reference_console(second_release, purpose, temperature):
    model = ImageModel((second_release / purpose / "model.bin").read_bytes())
    console = purpose_of(model.image).console(model.image)
    console.feed(f"/seed 9\n/temp {temperature}\n".encode())
    expected = [console.feed(b"The voltage (at\n").decode().split("\r\n")[0] for _ in range(4)]
    lines = model.generate("The voltage (at", Sampling(seed=9, temperature=temperature))
    assert [line.continuation for line in islice(lines, 4)] == expected


@pytest.mark.parametrize("bare", [False, True])
def test_it_packs_as_the_reference(bare):
    model = ImageModel(STORED_IMAGE)
    packer, messages = Packer(model.reader), [*(text.encode() for text in traffic(20)), *awkward_messages(20)]
    packets = model.pack_all(messages, bare=bare)
    assert packets == [packer.pack(message, bare) for message in messages]
    assert model.unpack_all(packets * 20, bare=bare) == messages * 20  # more than one batch
    text = b"meet at the lake"
    assert model.pack_framed(text, bare=bare) == packer.pack_framed(text, bare)
    assert model.pack_printable(text, bare=bare) == packer.pack_printable(text, bare)
    assert model.receive(model.pack_framed(text, bare=bare) + bytes(7), bare=bare) == text


def test_the_longest_messages_fit():
    model, message = ImageModel(STORED_IMAGE), random.Random(1).randbytes(65_535)
    assert model.unpack_all(model.pack_all([message] * 3)) == [message] * 3
    assert model.receive(model.pack_printable(message)) == message


def test_probabilities_with_a_memory_are_those_of_the_references_suggestions():
    model = ImageModel(STORED_IMAGE, 256)
    keyboard, history = Keyboard(model.reader, 256), ["we", "at", "the", "lake"]
    model.learn("the Zoë lake at the lake")
    keyboard.memory.learn(b"the Zo\xc3\xab lake at the lake")
    keyboard.memory.learn(" ".join(history).encode())
    offers = keyboard.complete(b"we at the lake ", 255)
    assert "Zoë".encode() in dict(offers)
    for letters, chance in offers:
        assert model.probability(letters.decode(), history) == pytest.approx(chance / CERTAIN, abs=1e-7)
    lines = ["we see zoë qzx qzx the lake", "qzx lake lake"]
    each = [model.probability(word, history) for line in lines for word, history in outcomes(line)]
    assert model.probabilities(corpus_of(lines)) == pytest.approx(each)


def test_a_list_longer_than_the_kernels_goes_on_from_it():
    model = ImageModel(pack(random_contents(1, words=600)), 512)
    model.learn("see Zoë")
    for ask in (model.next_words, model.suggest, lambda text, count: model.keypad(text, "", count)):
        assert len(ask("see ", 256)) == 256
        assert ask("see ", 256)[:255] == ask("see ", 255)


def test_a_width_counts_the_whole_of_a_long_prompt(second_release):
    model = ImageModel((second_release / "writing" / "model.bin").read_bytes())
    prompt = "the voltage and " * 9 + "the"
    for line in islice(model.generate(prompt, Sampling(width=200)), 30):
        assert len(f"{prompt} {line.continuation}") <= 200
    for too_long in (prompt, "a " * 32_770):
        with pytest.raises(FlashgramError, match="no whole sentence"):
            next(model.generate(too_long, Sampling(width=140)))


def test_a_copy_of_a_kernel_has_what_was_learned_and_a_memory_of_its_own():
    model = ImageModel(STORED_IMAGE, 256)
    model.learn("Zoë " * 200_000)
    twin = model._kernel.copy()
    model.forget()
    assert twin.ask("suggest", b"Zo", 1)[0][0] == "Zoë"
    assert len(twin.ask_all("suggest", [(b"", 100)] * 200)) == 200  # more than its memory holds at first


def test_streams_of_lines_do_not_disturb_each_other():
    model = ImageModel(pack(replace(random_contents(1, words=150), purpose=PurposeName.TYPING)))
    together = list(islice(zip(model.generate("", Sampling(1)), model.generate("", Sampling(2)), strict=True), 9))
    assert [first for first, _ in together] == list(islice(model.generate("", Sampling(1)), 9))


def test_threads_may_share_a_model():
    model, texts = ImageModel(STORED_IMAGE, 512), traffic(200)
    model.learn(texts[0])

    def work(text):
        return model.pack(text), model.suggest(text[:9], 3), model.probability("the", text.split())

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(work, texts)) == list(map(work, texts))


def test_a_model_that_is_dropped_frees_its_kernel_at_once():
    gc.disable()
    try:
        model = ImageModel(STORED_IMAGE, 512)
        model.learn("see Zoë")
        model.probability("see", [])
        store = weakref.ref(model._kernel._store)
        del model
        assert store() is None
    finally:
        gc.enable()


def test_it_runs_where_addresses_are_limited(tmp_path):
    (tmp_path / "model.bin").write_bytes(reciting("hello").image)
    limited = ["sh", "-c", 'ulimit -v 2000000 && exec "$@"', "sh", FLASHGRAM, "generate", tmp_path / "model.bin"]
    assert subprocess.check_output(limited) == b"Hello\n"


def test_it_starts_without_numpy_and_with_any_cache(tmp_path):
    (tmp_path / "model.bin").write_bytes(reciting("hello").image)
    program = (
        "import sys, flashgram; sys.kept = flashgram.load('model.bin');"
        "print(sys.kept.suggest('h', 1)[0].word, 'numpy' in sys.modules)"
    )

    def run(cache):
        environment = os.environ | {"FLASHGRAM_CACHE": str(tmp_path / cache)}
        result = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, capture_output=True)
        assert (result.stdout.split(), result.stderr) == ([b"hello", b"False"], b"")

    run("cache")
    [kept] = (tmp_path / "cache").iterdir()
    sound, written = kept.read_bytes(), kept.stat().st_mtime_ns
    run("cache")
    assert kept.stat().st_mtime_ns == written
    kept.write_bytes(sound[:9000] + bytes(9000) + sound[18000:])
    run("cache")
    assert kept.read_bytes() == sound
    run("model.bin/no folder")

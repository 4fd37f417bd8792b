"""A loaded model runs the packaged C kernel. These tests hold it to the Python reference."""

import copy
import gc
import os
import pickle
import random
import re
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice, product
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import flashgram
from flashgram import FlashgramError, Sampling
from flashgram.image.layout import CERTAIN, PurposeName
from flashgram.image.writer import pack
from flashgram.measures.keystrokes import keystroke_savings
from flashgram.purposes import purpose_of
from flashgram.reference.requests import Requests
from flashgram.reference.typing.suggestions import Keyboard
from flashgram.runtime.model import ImageModel
from flashgram.runtime.wasm import build, kernel
from lab_texts import corpus_of, outcomes
from random_models import random_contents
from sketches import FLASHGRAM
from small_models import reciting
from traffic import STORED_IMAGE, awkward_messages, traffic


def test_the_packaged_kernel_is_built_from_todays_source():
    if not build.KERNEL.read_bytes().endswith(build.stamp(build.sources())):
        pytest.fail("kernel.wasm is stale. Run `python -m flashgram.runtime.wasm.build`, and commit it.", pytrace=False)


def assert_both_kernels_agree(monkeypatch, image, calls, memory=0):
    """`calls` yields results of a model, which it gets once with the C kernel and once with the reference."""
    with_c = list(calls(ImageModel(image, memory)))
    monkeypatch.setattr(kernel, "_has_wasmtime", lambda: False)
    model = ImageModel(image, memory)
    assert isinstance(model._kernel._answer.__self__, Requests)
    assert list(calls(model)) == with_c


@pytest.mark.parametrize(("seed", "words", "memory"), [(0, 150, 200), (1, 150, 0), (2, 150, 128), (5, 600, 200)])
def test_the_reference_types_learns_and_scores_alike(monkeypatch, seed, words, memory):
    def calls(model):
        rng, storage = random.Random(seed), bytearray(512)
        lines = [" ".join(rng.choices([*model.words[:60], "Zoë", "zoë", "qzx", "Ab\tc"], k=4)) for _ in range(15)]
        for line, other in zip(lines, reversed(lines), strict=True):
            text, keys = other[: rng.randrange(len(other))], "".join(rng.choices("23468", k=2))
            yield model.suggest(text, 5), model.next_letters(text), model.next_words(line, 5), model.knows(text)
            yield model.keypad(line, keys, 5), model.keypad(line, "1", 5, layout="1abcdefgh 2ijk", whole=True)
            for word in (None, *other.split()):
                yield model.probability(word, line.split()), model.supplier(word, line.split())
            if memory:
                model.learn(line)
                model.forget(rng.choice(["Zoë", other, None, "", "", ""]))
                model.save_memory(storage)
                yield bytes(storage), model.load_memory(storage), pickle.dumps(model)
        corpus = corpus_of(lines, model.splitting)
        yield model.classes, model.probabilities(corpus).tolist(), model.distribution(["qzx"]).tolist()
        yield keystroke_savings(model, corpus), copy.copy(model).suggest("", 9)

    assert_both_kernels_agree(monkeypatch, pack(random_contents(seed, words=words, contexts=200)), calls, memory)


@pytest.mark.parametrize("purpose", ["writing", "typing"])
def test_the_reference_writes_alike(monkeypatch, third_release, purpose):
    def calls(model):
        settings = [{}, {"temperature": 0}, {"top_k": 3, "length": 4}, {"width": 50}, {"about": "current", "tries": 9}]
        for prompt, setting in product(["", "The voltage (at", "What is a quokka?"], settings):
            yield list(islice(model.generate(prompt, Sampling(seed=9, **setting)), 3))
        for setting in ({"about": "qzx"}, {"width": 2}):
            with pytest.raises(FlashgramError) as error:
                next(model.generate("The", Sampling(**setting)))
            yield str(error.value)

    assert_both_kernels_agree(monkeypatch, (third_release / purpose / "model.bin").read_bytes(), calls)


@pytest.mark.parametrize("bare", [False, True])
def test_the_reference_packs_alike(monkeypatch, bare):
    def calls(model):
        messages = [*(text.encode() for text in traffic(20)), *awkward_messages(20)]
        yield (packets := model.pack_all(messages, bare=bare))
        assert model.unpack_all(packets, bare=bare) == messages
        forms = [model.pack_framed(messages[0], bare=bare), model.pack_printable(messages[0], bare=bare), b"plain"]
        yield [(form, model.is_packed(form), model.receive(form, bare=bare)) for form in forms]
        yield list(map(str, model.receive_all([forms[0][:-1], forms[1][:-2], "~z1abcd", "~zvabcd"])))

    assert_both_kernels_agree(monkeypatch, STORED_IMAGE, calls)


@pytest.mark.parametrize("fault", ["ModuleNotFoundError", "RuntimeError"])
def test_commands_run_where_wasmtime_is_missing_or_does_not_load(tmp_path, second_release, fault):
    (tmp_path / "wasmtime.py").write_text(f"raise {fault}('wasmtime only works on 64-bit platforms right now')")
    commands = [["generate", second_release / "writing", "--count", "3"]]
    if fault == "ModuleNotFoundError":
        commands += [["export", "ready:en-small-1", "-o", "board"], ["module", "board", "-o", "model.mjs"]]

    def outputs(folder, **environment):
        folder.mkdir()
        for command in commands:
            yield subprocess.check_output([FLASHGRAM, *command], cwd=folder, env=os.environ | environment)
        yield [file.read_bytes() for file in folder.glob("*.mjs")]

    assert list(outputs(tmp_path / "without", PYTHONPATH=str(tmp_path))) == list(outputs(tmp_path / "with"))


@pytest.mark.parametrize(
    ("system", "machine", "has_wheels"),
    [
        *(("linux", machine, machine == "aarch64") for machine in ("aarch64", "armv7l", "i686", "riscv64")),
        *(("win32", machine, machine != "x86") for machine in ("AMD64", "ARM64", "x86")),
        *(("darwin", "arm64", True), ("linux", "x86_64", True), ("freebsd14", "arm64", False)),
    ],
)
def test_wasmtime_is_required_only_where_it_has_wheels(system, machine, has_wheels):
    text = (Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8")
    marker = Requirement(re.search('"""(wasmtime.*?)"""', text, re.DOTALL)[1].replace("\\\n", "")).marker
    assert marker.evaluate({"sys_platform": system, "platform_machine": machine}) == has_wheels


@pytest.mark.parametrize("purpose", ["writing", "typing"])
@pytest.mark.parametrize("temperature", [1, 0.7, 0])
def test_it_writes_the_lines_of_the_reference_console(second_release, purpose, temperature):
    model = ImageModel((second_release / purpose / "model.bin").read_bytes())
    console = purpose_of(model.image).console(model.image)
    console.feed(f"/seed 9\n/temp {temperature}\n".encode())
    expected = [console.feed(b"The voltage (at\n").decode().split("\r\n")[0] for _ in range(4)]
    lines = model.generate("The voltage (at", Sampling(seed=9, temperature=temperature))
    assert [line.continuation for line in islice(lines, 4)] == expected


def test_the_longest_messages_fit():
    model, message = ImageModel(STORED_IMAGE), random.Random(1).randbytes(65_535)
    assert model.unpack_all(model.pack_all([message] * 3)) == [message] * 3
    assert model.receive(model.pack_printable(message)) == message
    assert model.unpack_all([model.pack("hi")] * 600) == [b"hi"] * 600  # more than one batch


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


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copy_or_pickle_has_what_was_learned_and_a_memory_of_its_own(duplicate):
    model = flashgram.load("ready:en-small-1", memory=256)
    model.learn("Zoë lake " * 40)
    expected = model.suggest("", 20), model.probability("Zoë", ["the"])
    twin = duplicate(model)
    model.forget()
    assert (twin.suggest("", 20), twin.probability("Zoë", ["the"])) == expected
    assert twin.suggest("Zo", 1)[0].word == "Zoë"
    assert (twin.file, twin.memory) == (model.file, 256)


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
        store = weakref.ref(model._kernel._answer.__self__._store)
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
        "print(sys.kept.suggest('h', 1)[0].word, sys.kept.probability('hello', []) > 0, 'numpy' in sys.modules)"
    )

    def run(cache):
        environment = os.environ | {"FLASHGRAM_CACHE": str(tmp_path / cache)}
        result = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, capture_output=True)
        assert (result.stdout.split(), result.stderr) == ([b"hello", b"True", b"False"], b"")

    run("cache")
    [kept] = (tmp_path / "cache").iterdir()
    sound, written = kept.read_bytes(), kept.stat().st_mtime_ns
    run("cache")
    assert kept.stat().st_mtime_ns == written
    kept.write_bytes(sound[:9000] + bytes(9000) + sound[18000:])
    run("cache")
    assert kept.read_bytes() == sound
    run("model.bin/no folder")

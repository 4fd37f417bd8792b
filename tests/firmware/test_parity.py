"""The C kernel and console against the Python reference, byte for byte."""

import random
import subprocess
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pytest

from flashgram.image.layout import Header, Level, PurposeName
from flashgram.image.writer import pack
from flashgram.model import Sampling
from flashgram.reference.console import Console
from flashgram.reference.consoles import WritingConsole
from flashgram.runtime.model import ImageModel
from random_models import random_contents, random_session, random_text
from sketches import image_of

DRIVERS = Path(__file__).with_name("c")


def replies(output):
    return output.split(b"\r\n> ")


def expected(image, session):
    console = Console(image)
    return replies(console.start() + console.feed(session))


def case(seed, **sizes):
    image = pack(random_contents(seed, **sizes))
    return image, random_session(seed, ImageModel(image).words)


@pytest.mark.parametrize("seed", range(60))
def test_random_models_prompts_and_settings(native, seed):
    image, session = case(seed)
    assert replies(native("console", image, typed=session)) == expected(image, session)


@pytest.mark.parametrize("seed", range(24))
def test_whole_sentences(native, seed):
    image = image_of(6000, purpose=PurposeName.WRITING) if seed < 4 else pack(random_contents(seed))
    known, rng = ImageModel(image).words, random.Random(seed)
    lines = []
    for _ in range(12):
        lines += [
            rng.choice([f"/tries {rng.choice([0, 1, 2, 9, 60, 256])}", f"/width {rng.choice([0, 0, 9, 40, 256])}"])
        ]
        lines += [
            rng.choice(
                [
                    "/about",
                    f"/about {' '.join(rng.choices(known, k=rng.randint(1, 2)))} ",
                    f"/about {random_text(rng, known)}",
                ]
            )
        ]
        lines += [
            rng.choice(["/temp 1"] * 4 + ["/temp 0", "/temp 0.8", "/topk 3", "/topk 0", "/length 4", "/length 60"])
        ]
        lines += [
            rng.choice(["", "", "(", '"a" ["', "„(“«", "“.", "¿", "(¡", "What ", "a. wie "]) + random_text(rng, known),
            "",
        ]
        lines += [f"why {' '.join(word + rng.choice(['', '', 's', 'ies']) for word in rng.choices(known, k=3))}"]
    session, console = "".join(f"{line}\n" for line in [*lines, "/help"]).encode(), WritingConsole(image)
    assert replies(native("writing_console", image, typed=session)) == replies(console.start() + console.feed(session))


def test_image_with_three_byte_pointers(native):
    image, session = case(1, words=9000, contexts=1500)
    assert image[Header.POINTER_BYTES] == 3
    assert replies(native("console", image, typed=session)) == expected(image, session)


def test_the_comparison_fails_when_one_table_byte_changes(native):
    contents, session = random_contents(3, words=40, contexts=10), b"\n" * 50
    image, changed = (
        pack(replace(contents, tables={Level.WORDS_AFTER_WORD: {(0, 0): [(0x200, weight)]}})) for weight in (200, 100)
    )
    assert replies(native("console", image, typed=session)) == expected(image, session)
    assert replies(native("console", changed, typed=session)) != expected(image, session)


@pytest.mark.parametrize("seed", range(8))
def test_the_baseline_kernel_writes_the_same_lines(native, seed):
    image = pack(random_contents(seed))
    lines = islice(ImageModel(image).generate("", Sampling()), 200)
    assert native("baseline", image).decode().split("\n")[:-1] == [line.continuation for line in lines]


@pytest.mark.parametrize("seed", range(4))
def test_fuzzing_finds_no_bad_read_and_no_hang(native, seed):
    report = native("fuzz", pack(random_contents(seed, words=150, contexts=50)), seed, 500)
    assert report.endswith(b"500 damaged images refused\n")


@pytest.mark.parametrize(("seed", "sizes"), [(0, {}), (5, {"words": 300}), (1, {"words": 9000, "contexts": 1500})])
def test_cortex_m0_under_qemu(compile_c, tmp_path, seed, sizes):
    image, session = case(seed, **sizes)
    (tmp_path / "model.bin").write_bytes(image)
    (tmp_path / "session.bin").write_bytes(session)
    flags = ["-mcpu=cortex-m0", "-mthumb", "-Os", "-ffreestanding", "-nostdlib", "-T", DRIVERS / "microbit.ld", "-lgcc"]
    program = compile_c("arm-none-eabi-gcc", flags, [DRIVERS / "microbit.c"], tmp_path / "console.elf")
    machine = ["-M", "microbit", "-display", "none", "-serial", "none", "-monitor", "none", "-kernel", program]
    output = ["-chardev", "file,id=out,path=output.bin", "-semihosting-config", "enable=on,chardev=out"]
    subprocess.run(["qemu-system-arm", *machine, *output], cwd=tmp_path, timeout=300, check=True)
    assert replies((tmp_path / "output.bin").read_bytes()) == expected(image, session)

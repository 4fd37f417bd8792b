"""The ES module in Node, against Python."""

import json
import random
import re
import subprocess
from collections import Counter, defaultdict
from dataclasses import asdict
from itertools import islice
from operator import itemgetter
from pathlib import Path

import pytest

import flashgram as library
from flashgram import FlashgramError
from flashgram.exporting.module import module
from flashgram.image.writer import pack
from flashgram.model import Sampling
from flashgram.ready import READY_MODELS
from flashgram.reference.messages.packing import Packer
from flashgram.runtime.model import ImageModel
from random_models import random_contents, random_text
from sketches import flashgram
from traffic import STORED_IMAGE, awkward_messages, traffic

ODD_PROMPTS = ["", "it’s", "Kapazita\u0308t", "hy\u00adphen ﬁne", "😀" * 40, "a" + " " * 200, 'a\0"b\\\n', "x" * 99_000]


@pytest.fixture
def check(tmp_path):
    """Takes pairs of a call and its result. A pattern stands for the message of an error."""

    def check_calls(model, pairs):
        script = module(model, tmp_path / "model.mjs")
        calls = json.dumps([call for call, _ in pairs], default=lambda data: {"hex": data.hex()})
        command = ["node", Path(__file__).with_name("call.mjs"), script, str(model.memory)]
        output = subprocess.run(command, input=calls.encode(), stdout=subprocess.PIPE, check=True).stdout
        results = json.loads(output, object_hook=lambda value: bytes.fromhex(value["hex"]) if "hex" in value else value)
        for (call, expected), result in zip(pairs, results, strict=True):
            assert expected.search(result["error"]) if isinstance(expected, re.Pattern) else result == expected, call

    return check_calls


def dicts(predictions):
    return list(map(asdict, predictions))


def test_it_packs_as_the_reference(check):
    model, pairs = ImageModel(STORED_IMAGE), []
    packer = Packer(model.reader)
    for number, text in enumerate([*traffic(20, seed=2), "", " two\nlines ", "\ufeffit’s e\u0301", "猫\0" * 200]):
        options = {"bare": bool(number % 2)}
        packet = packer.pack(text.encode(), **options)
        framed, printable = model.pack_framed(text, **options), model.pack_printable(text, **options)
        pairs += [(["pack", text, options], packet), (["unpack", packet, options], text)]
        pairs += [(["packFramed", text, options], framed), (["receive", framed + bytes(5), options], text)]
        pairs += [(["packPrintable", text, options], printable), (["receive", printable, options], text)]
    for message in [*awkward_messages(10), random.Random(1).randbytes(65_535)]:
        pairs += [(["pack", message], model.pack(message)), (["unpackBytes", model.pack(message)], message)]
    check(
        model, [*pairs, (["receive", "plain"], "plain"), (["isPacked", "plain"], False), (["isPacked", framed], True)]
    )


@pytest.mark.parametrize("seed", range(3))
def test_it_types_as_python(check, seed):
    model, rng, pairs = ImageModel(pack(random_contents(seed, words=150, contexts=200)), 256), random.Random(seed), []
    for text in ODD_PROMPTS + [random_text(rng, model.words) for _ in range(20)]:
        pairs += [
            (["suggest", text], dicts(model.suggest(text, 3))),
            (["keypad", text, "43", 5, {"whole": True}], dicts(model.keypad(text, "43", 5, whole=True))),
            (["keypad", text, "#", 2, {"layout": "#aet 2o"}], dicts(model.keypad(text, "#", 2, layout="#aet 2o"))),
            (["nextLetters", text], dicts(model.next_letters(text))),
            (["learn", text], model.learn(text)),
        ]
    model.save_memory(eeprom := bytearray(300))
    pairs += [(["saveMemory", bytes(300)], eeprom), (["forget"], model.forget())]
    pairs += [(["suggest", "", 9], dicts(model.suggest("", 9))), (["loadMemory", eeprom], model.load_memory(eeprom))]
    check(model, [*pairs, (["suggest", "", 9], dicts(model.suggest("", 9)))])


@pytest.mark.parametrize("export", ["writing", "typing"])
def test_it_writes_as_python(check, second_release, export):
    model, pairs = library.load(second_release / export), []
    wishes = [{}, {"temperature": 0.29}, {"temperature": 0}, {"tries": 1}, {"width": 255}, {"about": "current"}]
    for seed, prompt in enumerate([*ODD_PROMPTS[:-1], "The voltage (at “the", "The", "A", "If the", "It is"]):
        sampling = {"seed": 2**32 - 1 - seed, **wishes[seed % len(wishes)]}
        pairs.append((["write", prompt, sampling], next(model.generate(prompt, Sampling(**sampling))).continuation))
    line = next(islice(model.generate("The", Sampling(top_k=3, length=4, tries=1)), 1))
    check(model, [*pairs, (["write", "The", {"topK": 3, "length": 4, "tries": 1}], line.continuation)])


@pytest.mark.parametrize("sampling", [{}, {"temperature": 0.4}, {"topK": 2}, {"width": 80}], ids=str)
def test_endings_are_drawn_as_often_as_their_probabilities_say(third_release, tmp_path, sampling):
    script = module(third_release / "writing", tmp_path / "model.mjs")
    calls = json.dumps([["generate", "The pin of a microcontroller", sampling | {"count": 1000}]])
    command = ["node", Path(__file__).with_name("call.mjs"), script, "0"]
    [lines] = json.loads(subprocess.check_output(command, input=calls.encode()))
    drawn = defaultdict(list)  # for each opener and its menu of endings
    for line in filter(itemgetter("joint"), lines):
        texts, at = [word["text"] for word in line["words"]], line["joint"]["at"]
        drawn[(*texts[:at], *(ending["text"] for ending in line["joint"]["endings"]))].append(
            ("".join(texts[at:]), line)
        )
    commonest = max(drawn.values(), key=len)
    counts, endings = Counter(text for text, _ in commonest), commonest[0][1]["joint"]["endings"]
    assert len(commonest) > 200 and len(endings) > 1
    assert {text: count / len(commonest) for text, count in counts.items()} == pytest.approx(
        {ending["text"]: ending["probability"] for ending in endings}, abs=0.06
    )


def test_it_answers_as_python(check, tmp_path):
    rows = ["Diode\tA valve for current.", "Dipole\tTwo opposite charges.", "Größe\tWas man messen kann."]
    (tmp_path / "cards.tsv").write_text("\n".join(rows), "utf-8")
    library.export([tmp_path / "cards.tsv"], tmp_path / "board", purpose="answers")
    model = library.load(tmp_path / "board")
    cards = [line.continuation for line in islice(model.generate("", Sampling(seed=5)), 3)]
    pairs = [(["suggest", "di"], dicts(model.suggest("di", 3))), (["suggestTopics", "grö"], ["Größe"])]
    pairs += [(["write", "", {"seed": 5}], cards[0]), (["write", "What is a zebra?"], ""), (["shuffle", 5], None)]
    for text in cards:
        topic, sentence = text.split(": ")
        pairs.append((["drawCard"], {"topic": topic, "sentence": sentence, "text": text}))
    valve = {"topic": "", "sentence": "A valve for current.", "text": "A valve for current."}
    check(model, [*pairs, (["ask", "DIODES"], valve), (["ask", "zebra"], None), (["ask", ""], None)])


def test_mistakes_are_named(check, second_release):
    model = ImageModel(STORED_IMAGE)
    mistakes = [
        (["unpack", model.pack("hello")[:-1]], "damaged"),
        (["receive", model.pack_framed("hello", bare=True)], "bare"),
        (["receive", model.pack_printable("hello", bare=True)], "bare"),
        (["pack", "x" * 65_536], "at most 65,535 bytes"),
        (["receive", "~z1" + model.pack_printable("hello")[3:]], "packed with ready:en-small-1"),
        (["ask", "What is a diode?"], "--for answers"),
        (["suggest", "", 256], "count is a whole number"),
        (["keypad", "", "2a"], 'no key "a"'),
        (["keypad", "", "2", 3, {"layout": "abc"}], "A layout gives"),
        (["write", "", {"seed": -1}], "seed is a whole number"),
        (["write", "", {"temperature": "hot"}], "temperature is a number"),
        (["write", "", {"about": "qzx"}], "lacks the word"),
        (["write", "the " * 9, {"width": 9}], "No whole sentence"),
        (["saveMemory", bytes(128)], "no memory"),
        (["learn", "see you at Zoë's"], "no memory to learn in"),
    ]
    check(model, [(call, re.compile(message)) for call, message in mistakes])
    mistakes = [(["pack", "hello"], re.compile("--for messages")), (["loadMemory", bytes(5)], re.compile("from 128"))]
    check(library.load(second_release / "typing", memory=128), mistakes)


def test_the_command_writes_a_module_with_its_types_and_credits(second_release, tmp_path):
    credit = "Words by Zoë */ </script>\u2028throw 1\nCC BY-SA 4.0"
    (second_release / "messages" / "CREDITS.txt").write_text(credit, "utf-8")
    for _ in range(2):  # it replaces its own files
        result = flashgram("module", second_release / "messages", "-o", tmp_path / "out" / "radio.mjs")
        assert (result.returncode, result.stdout) == (0, "")
    assert "holds words and phrases of your notes" in result.stderr
    program = """import { load, credits } from "./radio.mjs";
        console.log(JSON.stringify([credits, Object.keys(await load())]))"""
    output = subprocess.check_output(["node", "--input-type=module", "-e", program], cwd=tmp_path / "out")
    credits, methods = json.loads(output)
    assert credits.split() == credit.split()
    assert "//! CC BY-SA 4.0\n" in (tmp_path / "out" / "radio.mjs").read_text("utf-8")
    assert "Permission is hereby granted" in (tmp_path / "out" / "radio.mjs").read_text("utf-8").partition("/*!")[2]
    declared = re.findall(r"^  (\w+)\(", (tmp_path / "out" / "radio.d.mts").read_text("utf-8"), re.MULTILINE)
    assert sorted(["purpose", *declared]) == sorted(methods)


@pytest.mark.parametrize("ready", READY_MODELS, ids=str)
def test_a_ready_made_model_keeps_its_credits_and_packets(check, tmp_path, ready):
    model, text = library.load(str(ready)), "see you at the bridge"
    check(model, [(["pack", text], model.pack(text)), (["receive", model.pack_printable(text)], text)])
    assert all(f"//! {line}\n" in (tmp_path / "model.mjs").read_text("utf-8") for line in ready.credits)


@pytest.mark.parametrize(
    ("source", "output", "message"),
    [
        ("project", "mine.mjs", "mine.mjs exists and is not"),
        ("project", "typed.mjs", "typed.d.mts exists and is not"),
        ("project", "model.txt", "ends in .mjs"),
        ("trained.model", "model.mjs", "is a trained model"),
    ],
)
def test_it_replaces_no_other_file(released, source, output, message):
    for name in ("mine.mjs", "typed.d.mts"):
        (released / name).write_text("// mine")
    before = set(released.iterdir())
    with pytest.raises(FlashgramError, match=message):
        module(released / source, released / output)
    assert set(released.iterdir()) == before
    assert (released / "mine.mjs").read_text() == (released / "typed.d.mts").read_text() == "// mine"


def test_the_manuals_program_runs(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "module.md").read_text("utf-8")
    module("ready:en-small-1", tmp_path / "radio.mjs")
    program = re.search(r"```js\n(.*?)```", manual, re.DOTALL)[1]
    assert not re.search(r"^(?! ).*\bawait\b", program, re.MULTILINE), "Vite 5 refuses a top-level await"
    (tmp_path / "main.mjs").write_text(program, "utf-8")
    output = subprocess.check_output(["node", tmp_path / "main.mjs"], encoding="utf-8")
    assert all(text in output for text in ("see you at the bridge", "on my way", "Zoë's"))

"""The ready-made models: their bytes, their published packets and their words."""

import hashlib
import json
from pathlib import Path

import pytest

import flashgram
from flashgram.ready import READY_MODELS, lacking_model, ready_model
from flashgram.reference.messages.packing import Packer
from flashgram.reporting import FlashgramError

ROOT = Path(__file__).parents[2]
VECTORS = json.loads((ROOT / "docs" / "internals" / "packet-vectors.json").read_text("utf-8"))
DIGESTS = {
    "en-small-1": "c184bf6c76cae809dd23b4fc7c6ee48c85a41235832d25bad74eff537adea2f0",
    "en-large-1": "a68ac1383ed51f8bd983d706190d2f177bc86edf3331d3646bc64b342b24fea3",
    "world-1": "832814ff5931c5796071ea3538485fc0fa86f8b7b1a3f9e0598042772eccf350",
}
"""Strangers' packets depend on these bytes. A better model gets the next number."""

NEEDED_WORDS = """hello goodbye please thanks sorry yes no help emergency doctor ambulance police hurt pain water toilet
medicine home here where north south east west left right bridge camp today tomorrow tonight morning noon Monday
Sunday radio signal battery copy"""
MISSPELLINGS = "teh recieve definately alot dont thats wierd becuase tommorow untill seperate"

each_model = pytest.mark.parametrize("ready", READY_MODELS, ids=str)


@each_model
def test_the_bytes_never_change(ready):
    assert hashlib.sha256(ready.image).hexdigest() == DIGESTS[ready.name] == VECTORS[ready.name]["sha256"]


@each_model
def test_the_kernel_and_the_reference_give_the_published_packets(ready):
    model = flashgram.load(str(ready))
    assert VECTORS[ready.name]["label"] == ready.label
    for packer in (model, Packer(model.reader)):
        for vector in VECTORS[ready.name]["vectors"]:
            message = bytes.fromhex(vector["message"])
            for check, bare in (("checked", False), ("bare", True)):
                packet, framed, printable = (vector[check][form] for form in ("packet", "framed", "printable"))
                assert packer.unpack(bytes.fromhex(packet), bare=bare) == message
                assert packer.receive(bytes.fromhex(framed), bare=bare) == message
                assert packer.receive(printable.encode(), bare=bare) == message
                assert packer.pack(message, bare=bare).hex() == packet
                assert packer.pack_framed(message, bare=bare).hex() == framed
                assert packer.pack_printable(message, bare=bare) == printable


@each_model
def test_it_suggests_the_words_of_a_radio_or_an_aid_and_no_misspelling(ready):
    model = flashgram.load(str(ready))
    assert [word for word in NEEDED_WORDS.split() if not model.knows(word)] == []
    assert [word for word in MISSPELLINGS.split() if model.knows(word)] == []
    assert model.suggest("I need he", 1)[0].word == "help"


def test_a_receiver_names_the_model_that_it_lacks():
    receiver = flashgram.load(str(READY_MODELS[0]))
    for sender in READY_MODELS[1:]:
        with pytest.raises(FlashgramError, match=f"packed with {sender}"):
            receiver.receive(flashgram.load(str(sender)).pack_framed("hello"))
    assert "Upgrade" in str(lacking_model(31))


def test_the_firmware_has_the_same_labels():
    names = ", ".join("FG_" + ready.name.upper().replace("-", "_") for ready in READY_MODELS)
    assert [ready.label for ready in READY_MODELS] == list(range(1, len(READY_MODELS) + 1))
    assert f"enum {{ FG_NO_LABEL, {names} }};" in (ROOT / "firmware" / "src" / "fg_packing.h").read_text()


def test_an_unknown_name_lists_the_models():
    with pytest.raises(FlashgramError, match="ready:en-small-1, ready:en-large-1, ready:world-1"):
        ready_model("ready:en-small")

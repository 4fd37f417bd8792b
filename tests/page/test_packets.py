"""Packing and unpacking in the page, against Python's packer."""

import pytest
from playwright.sync_api import expect

from flashgram.runtime.model import ImageModel
from flashgram.runtime.reference.messages.packing import MAX_MESSAGE_BYTES, Packer
from traffic import STORED_IMAGE, traffic

MODEL = ImageModel(STORED_IMAGE)
PACKER = Packer(MODEL.reader)
CONVERT = """([from, to, texts]) => texts.map((text) => {
  document.getElementById(from).value = text;
  document.getElementById(from).dispatchEvent(new Event("input"));
  return document.getElementById(to).value;
})"""


@pytest.mark.parametrize("bare", [False, True])
def test_packets_are_pythons_and_unpack_again(show, bare):
    tab = show(MODEL)
    tab.get_by_label("With a check").set_checked(not bare)
    messages = [*traffic(5, seed=2), "", "  two\nlines ", "\ufeffit’s e\u0301 <b>", "猫\0" * 200]
    packets = [PACKER.pack(message.encode(), bare).hex() for message in messages]
    assert tab.evaluate(CONVERT, ["message", "packet", messages]) == packets
    assert tab.evaluate(CONVERT, ["packet", "message", packets]) == messages


def test_sizes_are_shown_and_mistakes_are_named(show):
    tab, text = show(MODEL), "привет, we are at the lake"
    message, packet, notes = (tab.locator(name) for name in ("#message", "#packet", "#packing-notes"))
    packed = PACKER.pack(text.encode())
    message.fill(text)
    expect(tab.locator("#message-size")).to_have_text("Message 32 bytes")
    expect(tab.locator("#packet-size")).to_have_text(f"Packet {len(packed)} bytes")
    expect(notes).to_have_text(f"{8 * len(packed) / 26:.1f} bits a character.")
    for wrong, mistake in [("abc", "pairs of"), ("zz", "pairs of"), (packed[:-2].hex(), "damaged")]:
        packet.fill(wrong)
        expect(notes).to_contain_text(mistake)
        expect(message).to_have_value("")
    tab.get_by_label("With a check").uncheck()
    expect(message).to_have_value(text)
    packet.fill(packed[:-2].hex(" ").upper() + "\n")
    expect(message).to_have_value(text)
    assert tab.evaluate(CONVERT, ["message", "packet", ["x" * (MAX_MESSAGE_BYTES + 1)]]) == [""]
    expect(notes).to_contain_text("at most 65,535 bytes")


def test_the_framed_and_printable_forms_are_written_and_read(show):
    tab, text = show(MODEL), "we are at the lake"
    framed, printable = MODEL.pack_framed(text).hex(), MODEL.pack_printable(text)
    for form, packet, received in [("packFramed", framed, framed + "0000"), ("packPrintable", printable, printable)]:
        tab.get_by_label("Form").select_option(form)
        assert tab.evaluate(CONVERT, ["message", "packet", [text]]) == [packet]
        assert tab.evaluate(CONVERT, ["packet", "message", [received]]) == [text]
    tab.locator("#packet").fill(f"~z1{printable[3:]}")
    expect(tab.locator("#packing-notes")).to_contain_text("packed with ready:en-small-1")

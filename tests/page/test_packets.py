"""Packing and unpacking in the page, against Python's packer."""

from itertools import product

import pytest
from playwright.sync_api import expect

from flashgram.reference.messages.packing import MAX_MESSAGE_BYTES, Packer
from flashgram.runtime.model import ImageModel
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
    expect(notes).to_have_text(
        f"32 bytes in a packet of {len(packed)}, or {8 * len(packed) / 26:.1f} bits a character."
    )
    for wrong, mistake in [("abc", "pairs of"), ("zz", "pairs of"), (packed[:-2].hex(), "damaged")]:
        packet.fill(wrong)
        expect(tab.locator("#packet + .mistake")).to_contain_text(mistake)
        expect(message).to_have_value("")
    tab.get_by_label("With a check").uncheck()
    expect(message).to_have_value(text)
    packet.fill(packed[:-2].hex(" ").upper() + "\n")
    expect(message).to_have_value(text)
    assert tab.evaluate(CONVERT, ["message", "packet", ["x" * (MAX_MESSAGE_BYTES + 1)]]) == [""]
    expect(tab.locator("#message + .mistake")).to_contain_text("at most 65,535 bytes")


def test_a_packets_form_is_recognized_and_its_message_outlasts_any_change_of_form(show):
    tab, text = show(MODEL), "we are at the lake"
    form, check, message, packet = (tab.locator(name) for name in ("#form", "#checked", "#message", "#packet"))
    packets = {
        "pack": MODEL.pack(text).hex(),
        "packFramed": MODEL.pack_framed(text).hex(),
        "packPrintable": MODEL.pack_printable(text),
    }
    for chosen, sent in product(packets, packets):
        form.select_option(chosen)
        packet.fill(packets[sent] + ("0000" if sent == "packFramed" else " \n"))
        assert (message.input_value(), form.input_value()) == (text, sent)
    for chosen in packets:
        form.select_option(chosen)
        assert (message.input_value(), packet.input_value()) == (text, packets[chosen])
    check.uncheck()
    assert (message.input_value(), packet.input_value()) == (text, MODEL.pack_printable(text, bare=True))
    packet.fill(packets["pack"])
    assert (message.input_value(), check.is_checked()) == (text, True)
    packet.fill(f"~z1{packets['packPrintable'][3:]}")
    expect(tab.locator(".mistake")).to_contain_text("packed with ready:en-small-1")


def test_only_a_bare_frame_is_taken_for_one_and_only_when_the_check_is_off(show):
    tab, bare_frame = show(MODEL), MODEL.pack_framed("we are at the lake", bare=True)
    texts = [text for text in traffic(3000, seed=3) if MODEL.pack(text)[0] == bare_frame[0]][:5]
    assert texts
    for form in ("packFramed", "pack"):
        tab.get_by_label("Form").select_option(form)
        assert tab.evaluate(CONVERT, ["packet", "message", [MODEL.pack(text).hex() for text in texts]]) == texts
    tab.get_by_label("With a check").uncheck()
    assert tab.evaluate(CONVERT, ["packet", "message", [MODEL.pack(text, bare=True).hex() for text in texts]]) == texts

    tab.get_by_label("With a check").check()
    tab.locator("#packet").fill(bare_frame.hex())
    tab.get_by_label("Form").select_option("packFramed")
    expect(tab.locator(".mistake")).to_contain_text("turn the check off")
    expect(tab.locator("#message")).to_have_value("")
    tab.get_by_label("With a check").uncheck()
    expect(tab.locator("#message")).to_have_value("we are at the lake")

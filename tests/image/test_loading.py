from pathlib import Path

import pytest

import flashgram
from flashgram import FlashgramError
from flashgram.image.layout import CHECKSUM_BYTES, Header, sealed
from small_models import reciting

IMAGE = reciting("hello", "there").image


def test_an_export_is_opened_by_its_folder_or_its_image(tmp_path):
    (tmp_path / "model.bin").write_bytes(IMAGE)
    assert flashgram.load(tmp_path).words == flashgram.load(str(tmp_path / "model.bin")).words == ["hello", "there"]


def test_any_changed_byte_and_any_cut_is_refused(tmp_path):
    changed = [IMAGE[:at] + bytes([IMAGE[at] ^ 1 << at % 8]) + IMAGE[at + 1 :] for at in range(len(IMAGE))]
    for image in changed + [IMAGE[:size] for size in range(len(IMAGE))]:
        (tmp_path / "model.bin").write_bytes(image)
        with pytest.raises(FlashgramError, match=r"model\.bin: .* again"):
            flashgram.load(tmp_path)


def test_a_newer_format_is_told_from_damage(tmp_path):
    changed = IMAGE[: Header.VERSION] + b"\x05" + IMAGE[Header.VERSION + 1 :]
    (tmp_path / "model.bin").write_bytes(sealed(changed[:-CHECKSUM_BYTES]))
    with pytest.raises(FlashgramError, match=r"format 5, and this flashgram reads formats up to 4\. Upgrade"):
        flashgram.load(tmp_path)
    (tmp_path / "model.bin").write_bytes(changed)
    with pytest.raises(FlashgramError, match="damaged: its checksum is wrong"):
        flashgram.load(tmp_path)


def test_a_folder_without_an_image_is_no_export(tmp_path):
    with pytest.raises(FlashgramError, match="is not an export"):
        flashgram.load(tmp_path)


def test_an_image_stored_in_format_1_keeps_its_meaning():
    """format-1.bin is a 4,000-byte export of the example vault. It must never be made again."""
    model = flashgram.load(Path(__file__).with_name("format-1.bin"))
    assert (len(model.words), model.order, model.missing_types) == (416, 3, 1659)
    assert model.probability("same", ["at", "the"]) == pytest.approx(0.036082384)
    assert [guess.word for guess in model.next_words("in DER", 4)] == ["Strom", "Widerstand", "ist", "und"]

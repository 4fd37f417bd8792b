"""Images whose checksum is right, but whose parts may not fit together."""

import random
import re
from itertools import islice
from pathlib import Path

import pytest

from flashgram import FlashgramError
from flashgram.image import asking_words, layout
from flashgram.image.layout import CHECKSUM_BYTES, WORD_LEVELS, Header, Level, PurposeName, sealed
from flashgram.image.reader import open_image
from flashgram.image.writer import pack, size_of_tables
from flashgram.model import Sampling
from flashgram.runtime.model import ImageModel
from flashgram.text.prose import Role
from flashgram.text.tokenizer import Kind
from random_models import random_contents

OLD = Path(__file__).with_name("format-1.bin").read_bytes()


def resealed(image, rng):
    body = bytearray(image[:-CHECKSUM_BYTES])
    for _ in range(rng.choice([1, 1, 2, 8])):
        at = rng.randrange(Header.VERSION + 1, rng.choice([Header.PIECES, len(body), len(body), len(body)]))
        body[at] = rng.choice([0, 1, 255, body[at] ^ 1, rng.randrange(256)])
    return sealed(bytes(body[: rng.randrange(Header.VERSION + 1, len(body))] if rng.random() < 0.05 else body))


@pytest.mark.parametrize(
    ("image", "rounds"), [(pack(random_contents(3, words=30, contexts=8)), 500), (OLD, 40)], ids=["2", "1"]
)
def test_a_changed_image_is_refused_or_works(image, rounds):
    rng, opened = random.Random(1), 0
    for _ in range(rounds):
        try:
            model = ImageModel(resealed(image, rng))
            assert model.reader  # Python reads the image on first use
        except FlashgramError as error:
            assert "damaged" in str(error)
            continue
        opened += 1
        prompt = f"Äx’s {rng.choice(model.words)} {rng.choice(model.words)}"
        assert model.next_words(prompt, 3)
        model.suggest(prompt[:-1], 3)
        assert model.distribution([]).sum() + model.probability(None, []) <= 1 + 1e-9
        list(islice(model.generate(prompt, Sampling(temperature=rng.choice([0, 1, 2]), length=2)), 1))
    assert rounds / 20 < opened < rounds / 2


def test_an_image_in_which_no_token_would_end_is_refused():
    body = bytearray(pack(random_contents(3, words=30, contexts=8))[:-CHECKSUM_BYTES])
    kinds = layout.read_field(body, Header.KINDS)
    body[kinds : kinds + 4] = [0, 0, 0, Kind.LETTER]
    with pytest.raises(FlashgramError, match="do not fit together"):
        open_image(sealed(bytes(body)))


@pytest.mark.parametrize("seed", range(6))
def test_what_is_read_packs_to_the_same_bytes(seed):
    image = pack(random_contents(seed, contexts=20))
    assert pack(open_image(image).contents) == image


@pytest.mark.parametrize("level", [level for level in Level if level.record_bytes])
def test_the_table_of_levels_gives_the_writers_sizes(level):
    contents = random_contents(4, words=200, contexts=3)
    tables = contents.tables[level]
    bare, with_tables = (len(pack(type(contents)(**vars(contents) | {"tables": t}))) for t in ({}, {level: tables}))
    size = size_of_tables({level: sum(map(len, tables.values()))}, {level: len(tables)}, 0, 9000)
    assert with_tables - bare == size


def test_the_firmwares_constants_are_those_of_the_format():
    header = Path(__file__).parents[2] / "firmware" / "src" / "fg_layout.h"
    in_python = vars(layout) | vars(asking_words) | {"LEVELS": len(Level), "WORD_LEVELS": len(WORD_LEVELS)}
    in_python |= {f"{level.lists.name}_ENTRY": level.entry_bytes for level in Level}
    in_python |= {level.name: place for place, level in enumerate(Level)}
    in_python |= {f"FOR_{purpose.name}": place for place, purpose in enumerate(PurposeName)}
    for prefix, *enums in [
        ("AT_", Header),
        ("IN_", layout.Block),
        ("", layout.Section, asking_words.Asking, Role, Kind),
    ]:
        in_python |= {prefix + name: member.value for enum in enums for name, member in enum.__members__.items()}
    in_c = dict(re.findall(r"FG_(\w+)(?: =)? (\d+)", header.read_text()))
    assert len(in_c) == header.read_text().count("=") + 1  # and the version
    assert {name: int(value) for name, value in in_c.items()} == {name: in_python[name] for name in in_c}

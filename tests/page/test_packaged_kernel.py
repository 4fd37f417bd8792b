"""kernel.wasm against the sources. Compilers differ, so its bytes are not compared with a fresh build's."""

import pytest

from flashgram.runtime.model import ImageModel
from flashgram.runtime.wasm import build
from traffic import STORED_IMAGE, traffic

CALL_EVERYTHING = """async (texts) => {
  const kernel = await Kernel.open();
  return texts.map((text, seed) => {
    const settings = { about: "", seed, temperature: (seed % 4) / 2, tries: 1 + (seed % 3), width: 0 };
    const packet = kernel.pack(encode(text), true);
    kernel.learn(text);
    return JSON.stringify([
      [kernel.line(text, settings), kernel.next(text), kernel.unknown(text), kernel.unfinished(text)],
      [kernel.complete(text.slice(0, 6)), kernel.keypad(text, "43", seed % 2)],
      [packet, kernel.unpack(packet, true)],
    ]);
  });
}"""


def test_the_packaged_kernel_is_built_from_todays_source(show):
    packaged, model, texts = build.KERNEL.read_bytes(), ImageModel(STORED_IMAGE), traffic(60)
    stale = "kernel.wasm is stale. Run `make wasm`, or `python -m flashgram.runtime.wasm.build`, and commit it."
    if not packaged.endswith(build.stamp(build.sources())):
        pytest.fail(stale, pytrace=False)
    assert show(model, packaged).evaluate(CALL_EVERYTHING, texts) == show(model).evaluate(CALL_EVERYTHING, texts), stale


def test_a_change_to_any_source_changes_the_stamp():
    sources = build.sources()
    assert {"fg_kernel.h", "fg_tables.c", "page.h"} < set(sources)
    assert len({build.stamp(sources | {name: text + b" "}) for name, text in sources.items()}) == len(sources)

"""Made-up radio traffic, model-written: talk in English and Russian, emoji and machine reports."""

import random
import tempfile
from pathlib import Path

from flashgram.text.sources.reader import ReadOptions, read_corpus

STORED = Path(__file__).with_name("packing")
STORED_IMAGE = (STORED / "letter-tables-1.bin").read_bytes()
"""Fitted once to `traffic(1000)` with a budget of 6,000 bytes. Never fit it again: the golden packets are its own."""
GOLDEN_PACKETS = dict(map(bytes.fromhex, row.split(":")) for row in (STORED / "golden-1.txt").read_text().split())
"""Checked packets and their messages. Every later release must unpack them."""

ENGLISH = [
    "hi|hello all|ok|good morning|thanks|sorry|yes|no|hey",
    "I am|we are|I'm|they're|Anna is|the others are|we’re|is anyone",
    "at|near|on the way to|back from|waiting at|not at|just past",
    "the camp|the bridge|the car|home|the north ridge|the lake|the hut|the station",
    "now|today|until noon|for an hour|again|at last|with the dog",
]
RUSSIAN = [
    "привет|всем привет|добрый вечер|спасибо|да|нет|ладно",
    "я|мы|ребята|Оля уже|кто-нибудь|наши",
    "возле|у|недалеко от|идём от|ждём у|напротив",
    "лагеря|моста|машины|дома|озера|станции|перевала",
    "сейчас|сегодня|до обеда|опять|с собакой|наконец",
]
SYLLABLES = {
    "english": "an ber cot den el ford gar ham ing ton ley mor wick sh st er ly",
    "russian": "ва го да ев ин ка ло ми но ов па ро ск ту ый ье ща",
}
EMOJI = ["👍", "😀", "😂", "❤️", "🙏", "📡", "🔋", "👍🏽", "🇩🇪", "👨‍👩‍👧", "☀️", "🌧"]


def talk(rng, language):
    parts = [rng.choice(part.split("|")) for part in (ENGLISH if language == "english" else RUSSIAN)]
    if rng.random() < 0.4:
        parts[3] = "".join(rng.choices(SYLLABLES[language].split(), k=rng.randint(2, 4))).title()
    text = " ".join([parts[0] + ",", *parts[1:]][rng.randrange(2) : rng.randint(4, 5)])
    text = rng.choice([text, text[0].upper() + text[1:]] * 8 + [text.upper()]) + rng.choice(["", "", ".", "!", "?"])
    return text + rng.choice(["", "", " " + "".join(rng.choices(EMOJI, k=rng.randint(1, 3)))])


def report(rng):
    node = f"!{rng.choice([0xA3F1, 0x07C2, 0x5B9E]):04x}"
    return rng.choice(
        [
            f"Temp: {rng.gauss(12, 6):.1f}°C Hum: {rng.randint(30, 99)}% Wind: {rng.randint(0, 40)} km/h",
            f"{node} SNR {rng.gauss(2, 6):.2f} RSSI -{rng.randint(70, 125)} hops {rng.randint(0, 4)}",
            f"🔋 {rng.uniform(3.3, 4.2):.2f}V ({rng.randint(5, 100)}%) up {rng.randint(1, 90)}h",
            f"seq {rng.randint(1, 999)}",
        ]
    )


def traffic(count, seed=1, kinds=("english", "russian", "reports")):
    rng = random.Random(seed)
    return [report(rng) if kind == "reports" else talk(rng, kind) for kind in rng.choices(kinds, k=count)]


def corpus_of_messages(messages, **reading):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "messages.txt"
        path.write_text("\n".join(messages) + "\n", encoding="utf-8")
        return read_corpus([str(path)], ReadOptions(keep_lines=True, **reading))[0]


def awkward_messages(count, seed=1):
    """Ordinary messages, the same with damage, and bytes that are no text at all."""
    rng = random.Random(seed)
    scraps = [b" ", b"   ", b"\0", b"\t", b"\n", b".", b"...", b"'", b"\xff", b"\x80", b"\xd0", b"\xe2\x80", b"z" * 50]
    scraps += [text.encode() for text in ("’", "İ", "ẞ", "\u0301", "\u00a0", "猫", "\ufffc", "3.14", "ж" * 30, *EMOJI)]

    def damaged(message):
        for _ in range(rng.choice([0, 0, 1, 2, 6])):
            at = rng.randint(0, len(message))
            message = message[:at] + rng.choice([*scraps, b"", rng.randbytes(1)]) + message[at + rng.randrange(3) :]
        return rng.choice([message] * 6 + [message[: rng.randrange(9)], rng.randbytes(rng.randrange(20))])

    return [b"", *scraps, *(damaged(message.encode()) for message in traffic(count, seed))]


def flipped(data):
    """With each of its bits flipped in turn."""
    for at, byte in enumerate(data):
        yield from (data[:at] + bytes([byte ^ 1 << bit]) + data[at + 1 :] for bit in range(8))


def mistyped(text, rng):
    """With each of its characters lost or replaced in turn."""
    for at, character in enumerate(text):
        others = {"", " ", "\0", "\n", "!", "=", "é", "\ufffd", "👍", "q", "A", chr(rng.randrange(33, 127))} - {
            character
        }
        yield from ((text[:at] + other + text[at + 1 :]).encode() for other in sorted(others))

"""Print docs/internals/packet-vectors.json. A model that is already in it must give the same lines as before."""

import hashlib
import json

import flashgram
from flashgram.ready import READY_MODELS

MESSAGES = [
    b"",
    b"ok",
    b"See you at the bridge at 5:30.",
    b"HELP, we need a doctor!",
    "I’m at Zoë's café 👍🏽".encode(),
    "Всем привет, как слышно?".encode(),
    b"SNR: -7.25 RSSI: -112",
    b"  two  spaces,\ta tab\nand a zero\0",
    bytes.fromhex("ff00fe0000c0af01"),
]


def vector(model, message):
    def forms(bare):
        return {
            "packet": model.pack(message, bare=bare).hex(),
            "framed": model.pack_framed(message, bare=bare).hex(),
            "printable": model.pack_printable(message, bare=bare),
        }

    text = message.decode(errors="backslashreplace")
    return {"text": text, "message": message.hex(), "checked": forms(False), "bare": forms(True)}


def entry(ready):
    vectors = [vector(flashgram.load(str(ready)), message) for message in MESSAGES]
    return {"label": ready.label, "sha256": hashlib.sha256(ready.image).hexdigest(), "vectors": vectors}


if __name__ == "__main__":
    print(json.dumps({ready.name: entry(ready) for ready in READY_MODELS}, indent=1))

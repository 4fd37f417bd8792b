"""Why packing or unpacking fails, in the same words for the C kernel and for its Python twin."""

from flashgram.errors import FlashgramError

MAX_MESSAGE_BYTES = 65_535

NO_ROOM = f"The packet is damaged, or its message has more than {MAX_MESSAGE_BYTES:,} bytes."
BAD_PACKET = "The packet is damaged, or was packed with another model."
NO_LETTER_TABLES = (
    "This model has no letter tables that this flashgram reads, so it cannot pack. "
    "Export it with --for messages, or upgrade flashgram."
)
NO_CHECK = "The packet is damaged, or was packed bare. If its sender packs bare, unpack it as bare too."


def bad_packet(bare: bool) -> FlashgramError:
    """For a packet in no form, which does not say whether it is bare."""
    return FlashgramError(BAD_PACKET if bare else BAD_PACKET.replace(".", ", or bare."))


def too_long(message: bytes) -> FlashgramError | None:
    if len(message) > MAX_MESSAGE_BYTES:
        return FlashgramError(f"A message has at most {MAX_MESSAGE_BYTES:,} bytes, not {len(message):,}. Split it.")
    return None

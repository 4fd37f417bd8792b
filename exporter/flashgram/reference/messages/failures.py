"""Why packing or unpacking fails, in the same words for the C kernel and for its Python twin."""

MAX_MESSAGE_BYTES = 65_535

TOO_LONG = f"A message has at most {MAX_MESSAGE_BYTES:,} bytes. Split it."
NO_ROOM = f"The packet is damaged, or its message has more than {MAX_MESSAGE_BYTES:,} bytes."
BAD_PACKET = "The packet is damaged, or was packed with another model."
NO_LETTER_TABLES = (
    "This model has no letter tables that this flashgram reads, so it cannot pack. "
    "Export it with --for messages, or upgrade flashgram."
)
NO_CHECK = "The packet is damaged, or was packed bare. If its sender packs bare, unpack it as bare too."

"""The twins of firmware/src/messages. docs/packet-format.md describes the format."""

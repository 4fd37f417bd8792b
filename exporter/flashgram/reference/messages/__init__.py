"""The twins of firmware/src/messages. docs/internals/packet-format.md describes the format."""

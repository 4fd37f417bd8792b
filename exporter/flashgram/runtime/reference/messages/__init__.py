"""The twins of firmware/src/messages. docs/packing.md describes the formats."""

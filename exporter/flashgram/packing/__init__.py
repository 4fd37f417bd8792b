"""Pack short messages for radios, as the board does. docs/packing.md describes the formats."""

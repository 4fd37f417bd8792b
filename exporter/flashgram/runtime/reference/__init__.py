"""The Python reference: what the C kernel must do, byte for byte. Each file is named after its C twin."""

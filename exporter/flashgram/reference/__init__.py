"""The Python reference: what the C in firmware/src must do, byte for byte, said as plainly as Python allows."""

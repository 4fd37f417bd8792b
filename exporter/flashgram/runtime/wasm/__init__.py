"""The C kernel as WebAssembly."""

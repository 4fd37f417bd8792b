"""A model and the C kernel, as WebAssembly, in one web page."""

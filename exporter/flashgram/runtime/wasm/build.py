"""Compile the kernel to WebAssembly. `make wasm` renews the copy that the package ships."""

import hashlib
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from flashgram.firmware import firmware_files
from flashgram.runtime.wasm.kernel import KERNEL

_GLUE = Path(__file__).with_name("glue")
_FLAGS = (
    *("--target=wasm32", "-std=c99", "-O3", "-flto", "-ffreestanding", "-nostdlib"),
    *("-mcpu=mvp", "-mbulk-memory", "-msign-ext"),  # a newer clang would use features that older browsers lack
    "-Dnoinline=",  # the kernel asks for that only to save an AVR's flash
    *("-Wall", "-Wextra", "-Werror"),
    "-Wl,--no-entry,--strip-all,--stack-first,--export=__heap_base",
)


def sources() -> dict[str, bytes]:
    """The kernel's C files and the glue, with the line ends that they have in the repository."""
    kernel = {name: text for name, text in firmware_files("src").items() if name.startswith("fg_")}
    glue = {path.name: path.read_bytes() for path in sorted(_GLUE.glob("*.[ch]"))}
    return {name: text.replace(b"\r\n", b"\n") for name, text in (kernel | glue).items()}


def stamp(files: dict[str, bytes]) -> bytes:
    """A custom section of WebAssembly with a digest of the sources and flags. It is the same for every compiler."""
    name, digest = b"sources", hashlib.sha256(repr((_FLAGS, sorted(files.items()))).encode()).digest()
    contents = bytes([len(name)]) + name + digest
    return bytes([0, len(contents)]) + contents


def compile_kernel() -> bytes:
    files = sources()
    with TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_bytes(text)
        units = [name for name in files if name.endswith(".c")]
        subprocess.run(["clang", *_FLAGS, *units, "-o", KERNEL.name], cwd=folder, check=True)
        return Path(folder, KERNEL.name).read_bytes() + stamp(files)


if __name__ == "__main__":
    try:
        KERNEL.write_bytes(compile_kernel())
    except (FileNotFoundError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}\nThe build needs clang and lld.")
    print(f"Wrote {KERNEL}, {KERNEL.stat().st_size:,} bytes.")

"""The real C kernel, run by wasmtime. glue/glue.h says how requests and replies lie in its memory."""

import json
import struct
import sys
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from ctypes import POINTER
from functools import cache
from pathlib import Path
from typing import Any

from wasmtime import Config, Engine, Instance, Module, Store, WasmtimeError
from wasmtime._bindings import wasm_trap_t, wasmtime_func_call_unchecked

from flashgram.disk.files import write_atomically
from flashgram.disk.folders import cache_folder
from flashgram.errors import FlashgramError
from flashgram.image.layout import CHECKSUM_BYTES, sealed

_NUMBER = struct.Struct("<I")
_WASM_PAGE = 1 << 16
_ADDRESSES = (1 << 32, 1 << 28)
"""What a kernel reserves without using it. The first spares all bounds checks; the second suits `ulimit -v`."""
_parse_json = json.JSONDecoder().raw_decode


class _LeftAtExit:
    """While Python shuts down, wasmtime can no longer free its objects, and would print a traceback for each."""

    def __del__(self: Any, is_finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        if not is_finalizing():
            self.close()


class _Engine(_LeftAtExit, Engine): ...


class _Module(_LeftAtExit, Module): ...


class _Store(_LeftAtExit, Store): ...


class WasmInstance:
    def __init__(self, program: Path, image: bytes) -> None:
        self._store, instance = _instantiate(program)
        self._exports: dict[str, Any] = dict(instance.exports(self._store))
        self._view, self._trap = memoryview(b""), POINTER(wasm_trap_t)()
        self._write(self._exports["__heap_base"].value(self._store), image)
        self._mailbox: int = self._exports["open"](self._store, len(image))
        if not self._mailbox:
            raise FlashgramError("The model image is damaged: its parts do not fit together. Export it again.")

    def answer(self, name: str, requests: list[Sequence[int | bytes]]) -> list[Any]:
        arguments = bytearray()
        for request in requests:
            for value in request:
                arguments += (
                    _NUMBER.pack(len(value)) + value + b"\0" if isinstance(value, bytes) else _NUMBER.pack(value)
                )
        start = self._write(self._mailbox, _NUMBER.pack(len(arguments)) + arguments)
        # Through wasmtime's C interface, since its Python wrapper takes longer to check types than most requests take.
        error = wasmtime_func_call_unchecked(self._store._context(), self._exports[name]._func, None, 0, self._trap)
        if error or self._trap:
            raise MemoryError  # on a sound image the kernel traps only if its memory cannot grow
        end = start + _NUMBER.unpack_from(self._view, self._mailbox)[0]
        replies: list[Any] = _parse_json(str(self._up_to(end)[start:end], "utf-8", "replace"))[0]
        return replies

    def _write(self, address: int, data: bytes) -> int:
        """Returns the address behind the data."""
        end = address + len(data)
        self._up_to(end)[address:end] = data
        return end

    def _up_to(self, end: int) -> memoryview:
        """The module's memory, grown to at least this size."""
        if end > len(self._view):
            memory = self._exports["memory"]
            memory.grow(self._store, max(0, end // _WASM_PAGE + 1 - memory.size(self._store)))
            self._view = memoryview(memory.get_buffer_ptr(self._store)).cast("B")
        return self._view


def _instantiate(program: Path) -> tuple[Store, Instance]:
    for addresses in _ADDRESSES:
        engine, module = _compiled(program, addresses)
        with suppress(WasmtimeError):
            store = _Store(engine)
            return store, Instance(store, module, [])
    raise MemoryError


@cache
def _compiled(program: Path, addresses: int) -> tuple[Engine, Module]:
    """Compiling takes longer than most commands, so the machine code is kept in the user's cache."""
    config = Config()
    config.memory_reservation = addresses
    config.memory_may_move = False  # so a view of the memory stays valid when it grows
    config.parallel_compilation = False  # its threads would be missing in a forked process
    engine, wasm = _Engine(config), program.read_bytes()
    kept = cache_folder() / f"kernel-{zlib.crc32(wasm):08x}-{addresses >> 20}.bin"
    with suppress(OSError, WasmtimeError):  # there is none, or it is of another wasmtime or processor
        if (data := kept.read_bytes()) == sealed(code := data[:-CHECKSUM_BYTES]):  # wasmtime would run damaged code
            return engine, _Module.deserialize(engine, code)
    module = _Module(engine, wasm)
    with suppress(OSError, FlashgramError):  # without a cache, each start is just slower
        write_atomically(kept, sealed(bytes(module.serialize())), private=True)
    return engine, module

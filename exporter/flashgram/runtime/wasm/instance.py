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
from typing import Any, cast

from wasmtime import Config, Engine, Func, Global, Instance, Memory, Module, Store, WasmtimeError
from wasmtime._bindings import wasm_trap_t, wasmtime_func_call

from flashgram.disk.files import write_atomically
from flashgram.disk.folders import cache_folder
from flashgram.errors import FlashgramError

_NUMBER = struct.Struct("<I")
_MAILBOX_HEAD = struct.Struct("<II")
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
        self._exports, self._trap = instance.exports(self._store), POINTER(wasm_trap_t)()
        self._memory, self._view = cast(Memory, self._exports["memory"]), memoryview(b"")
        self._write(cast(Global, self._exports["__heap_base"]).value(self._store), image)
        self._mailbox: int = cast(Func, self._exports["open"])(self._store, len(image))
        if not self._mailbox:
            raise FlashgramError("The model image is damaged: its parts do not fit together. Export it again.")

    def answer(self, name: str, requests: list[Sequence[int | bytes]]) -> list[Any]:
        arguments = bytearray()
        for request in requests:
            for value in request:
                arguments += (
                    _NUMBER.pack(len(value)) + value + b"\0" if isinstance(value, bytes) else _NUMBER.pack(value)
                )
        self._write(self._mailbox, _MAILBOX_HEAD.pack(len(requests), len(arguments)) + arguments)
        # Through wasmtime's C interface, since its Python wrapper takes longer to check types than most requests take.
        function = cast(Func, self._exports[name])._func
        if wasmtime_func_call(self._store._context(), function, None, 0, None, 0, self._trap) or self._trap:
            raise MemoryError  # on a sound image the kernel traps only if its memory cannot grow
        start = self._mailbox + _MAILBOX_HEAD.size
        end = start + _MAILBOX_HEAD.unpack_from(self._view, self._mailbox)[1]
        replies: list[Any] = _parse_json(str(self._up_to(end)[start:end], "utf-8", "replace"))[0]
        return replies

    def _write(self, address: int, data: bytes) -> None:
        self._up_to(address + len(data))[address : address + len(data)] = data

    def _up_to(self, end: int) -> memoryview:
        """The module's memory, grown to at least this size."""
        if end > len(self._view):
            if (missing := end - self._memory.data_len(self._store)) > 0:
                self._memory.grow(self._store, missing // _WASM_PAGE + 1)
            self._view = memoryview(self._memory.get_buffer_ptr(self._store)).cast("B")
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
        return engine, _Module.deserialize(engine, _unsealed(kept.read_bytes()))
    module = _Module(engine, wasm)
    with suppress(OSError, FlashgramError):  # without a cache, each start is just slower
        code = bytes(module.serialize())
        write_atomically(kept, code + _NUMBER.pack(zlib.crc32(code)), private=True)
    return engine, module


def _unsealed(data: bytes) -> bytes:
    """Nothing, if the checksum is wrong: wasmtime would run damaged code unchecked."""
    code, checksum = data[: -_NUMBER.size], data[-_NUMBER.size :]
    return code if checksum == _NUMBER.pack(zlib.crc32(code)) else b""

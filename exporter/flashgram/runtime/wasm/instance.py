"""The real C kernel, run by wasmtime. glue/glue.h says how requests and replies lie in its memory."""

import atexit
import json
import struct
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from ctypes import POINTER, byref, c_size_t
from functools import cache, partial
from pathlib import Path
from typing import Any

from wasmtime import Config, Engine, Instance, Module, Store, WasmtimeError
from wasmtime._bindings import wasm_trap_t, wasmtime_extern_t, wasmtime_instance_export_get
from wasmtime._extern import wrap_extern
from wasmtime._ffi import dll
from wasmtime._managed import Managed

from flashgram.disk import cache_folder, write_atomically
from flashgram.image.layout import CHECKSUM_BYTES, sealed
from flashgram.reporting import FlashgramError

_NUMBER = struct.Struct("<I")
_WASM_PAGE = 1 << 16
_ADDRESSES = (1 << 32, 1 << 28)
"""What a kernel reserves without using it. The first spares all bounds checks; the second suits `ulimit -v`."""
_number = _NUMBER.pack
_parse_json = json.JSONDecoder().raw_decode

# While Python shuts down, wasmtime can no longer free its objects, and would print a traceback for each.
atexit.register(setattr, Managed, "__del__", lambda _: None)


class WasmInstance:
    def __init__(self, program: Path, image: bytes) -> None:
        self._store, self._instance = _instantiate(program)
        self._memory = self._export("memory")
        self._view, self._trap = memoryview(b""), POINTER(wasm_trap_t)()
        self._calls: dict[str, Callable[[], object]] = {}
        self._mailbox: int = self._export("__heap_base").value(self._store)
        [self._mailbox] = self.answer("open", [(image,)])
        if not self._mailbox:
            raise FlashgramError("The model image is damaged: its parts do not fit together. Export it again.")

    def answer(self, name: str, requests: list[Sequence[int | bytes]]) -> list[Any]:
        arguments = bytearray()
        for request in requests:
            for value in request:
                arguments += _number(len(value)) + value + b"\0" if isinstance(value, bytes) else _number(value)
        start = self._mailbox + _NUMBER.size + len(arguments)
        if start > len(self._view):
            self._grow_to(start)
        self._view[self._mailbox : start] = _number(len(arguments)) + arguments
        if (self._calls.get(name) or self._bind(name))() or self._trap:
            raise MemoryError  # on a sound image the kernel traps only if its memory cannot grow
        end = start + _NUMBER.unpack_from(self._view, self._mailbox)[0]
        if end > len(self._view):
            self._grow_to(end)
        replies: list[Any] = _parse_json(str(self._view[start:end], "utf-8", "replace"))[0]
        return replies

    def _export(self, name: str) -> Any:
        """`Instance.exports` would wrap all of them, which takes as long as opening an image."""
        found = wasmtime_extern_t()
        wasmtime_instance_export_get(self._store._context(), self._instance._instance, name.encode(), len(name), found)
        return wrap_extern(found)

    def _bind(self, name: str) -> Callable[[], object]:
        """Through wasmtime's C interface, since its Python wrapper takes longer to check types than most requests."""
        function, context = byref(self._export(name)._func), self._store._context()
        call = partial(dll["wasmtime_func_call_unchecked"], context, function, None, c_size_t(0), byref(self._trap))
        return self._calls.setdefault(name, call)

    def _grow_to(self, size: int) -> None:
        """The kernel grows its memory too, so the view may be all that is too small."""
        self._memory.grow(self._store, max(0, size // _WASM_PAGE + 1 - self._memory.size(self._store)))
        self._view = memoryview(self._memory.get_buffer_ptr(self._store)).cast("B")


def _instantiate(program: Path) -> tuple[Store, Instance]:
    for addresses in _ADDRESSES:
        engine, module = _compiled(program, addresses)
        with suppress(WasmtimeError):
            store = Store(engine)
            return store, Instance(store, module, [])
    raise MemoryError


@cache
def _compiled(program: Path, addresses: int) -> tuple[Engine, Module]:
    """Compiling takes longer than most commands, so the machine code is kept in the user's cache."""
    config = Config()
    config.memory_reservation = addresses
    config.memory_may_move = False  # so a view of the memory stays valid when it grows
    config.parallel_compilation = False  # its threads would be missing in a forked process
    engine, wasm = Engine(config), program.read_bytes()
    kept = cache_folder() / f"kernel-{zlib.crc32(wasm):08x}-{addresses >> 20}.bin"
    with suppress(OSError, WasmtimeError):  # there is none, or it is of another wasmtime or processor
        if (data := kept.read_bytes()) == sealed(code := data[:-CHECKSUM_BYTES]):  # wasmtime would run damaged code
            return engine, Module.deserialize(engine, code)
    module = Module(engine, wasm)
    with suppress(OSError, FlashgramError):  # without a cache, each start is just slower
        write_atomically(kept, sealed(bytes(module.serialize())), private=True)
    return engine, module

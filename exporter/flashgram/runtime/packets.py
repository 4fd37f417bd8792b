"""Pack and unpack messages with the kernel."""

from collections.abc import Iterable

from flashgram.errors import FlashgramError
from flashgram.ready import lacking_model
from flashgram.runtime.reference.messages.failures import BAD_PACKET, NO_CHECK, NO_LETTER_TABLES, NO_ROOM, TOO_LONG
from flashgram.runtime.wasm.kernel import Kernel

FAILURES = {1: NO_ROOM, 2: BAD_PACKET, 3: NO_LETTER_TABLES, 5: NO_CHECK, 16: TOO_LONG}
"""By the numbers that glue/messages.c gives them."""
FAILURES |= {32 + label: str(lacking_model(label)) for label in range(32)}

_Data = str | bytes | memoryview


class Packing:
    """The part of an exported model that packs. Text is packed as UTF-8, and `bare` leaves out the check."""

    _kernel: Kernel

    def pack(self, message: str | bytes, *, bare: bool = False) -> bytes:
        return self.convert("pack", [message], bare)[0]

    def pack_framed(self, message: str | bytes, *, bare: bool = False) -> bytes:
        """It holds no zero byte, so a link may end it or pad it with zeros."""
        return self.convert("pack_framed", [message], bare)[0]

    def pack_printable(self, message: str | bytes, *, bare: bool = False) -> str:
        """For a link that carries only printable text."""
        return self.convert("pack_printable", [message], bare)[0].decode()

    def unpack(self, packet: bytes, *, bare: bool = False) -> bytes:
        return self.convert("unpack", [memoryview(packet)], bare)[0]

    def receive(self, data: str | bytes, *, bare: bool = False) -> bytes:
        """Unpacks the framed or printable form, and passes plain text on. Only `bare` takes a bare packet."""
        return self.convert("receive", [data], bare)[0]

    def is_packed(self, data: str | bytes) -> bool:
        """Whether this begins as a framed or printable packet of any model does. Only `receive` finds damage."""
        return bool(self._kernel.ask("is_packed", _bytes_of(data)))

    def pack_all(self, messages: Iterable[str | bytes], *, bare: bool = False) -> list[bytes]:
        return self.convert("pack", messages, bare)

    def unpack_all(self, packets: Iterable[bytes], *, bare: bool = False) -> list[bytes | None]:
        """None stands for a packet that is damaged, or of another model."""
        outputs = self._outputs("unpack", map(memoryview, packets), bare)
        return [output if isinstance(output, bytes) else None for output in outputs]

    def receive_all(self, received: Iterable[str | bytes], *, bare: bool = False) -> list[bytes | FlashgramError]:
        """Where `receive` would raise an error about the data, the list holds it."""
        return self._outputs("receive", received, bare)

    def convert(self, method: str, inputs: Iterable[_Data], bare: bool) -> list[bytes]:
        """What the method of this name gives for each input. The first failure is raised."""
        outputs = []
        for output in self._outputs(method, inputs, bare):
            if isinstance(output, FlashgramError):
                may_be_bare = method == "unpack" and not bare
                raise FlashgramError(BAD_PACKET.replace(".", ", or bare.")) if may_be_bare else output
            outputs.append(output)
        return outputs

    def _outputs(self, method: str, inputs: Iterable[_Data], bare: bool) -> list[bytes | FlashgramError]:
        return list(map(_output, self._kernel.ask_all(method, [(_bytes_of(data), bool(bare)) for data in inputs])))


def _bytes_of(data: _Data) -> bytes:
    return data.encode() if isinstance(data, str) else bytes(memoryview(data))


def _output(reply: str | int | FlashgramError) -> bytes | FlashgramError:
    """A model that cannot pack at all raises its error. That of one message or packet is returned."""
    if isinstance(reply, str):
        return bytes.fromhex(reply)
    error = FlashgramError(FAILURES[reply]) if isinstance(reply, int) else reply
    if str(error) == NO_LETTER_TABLES:
        raise error
    return error

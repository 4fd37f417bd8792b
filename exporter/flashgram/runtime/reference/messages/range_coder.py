"""A range coder with a window of four bytes. Mirrors firmware/src/messages/fg_range_coder.c."""

from abc import ABC, abstractmethod

AS_IT_IS = 0xFF
"""The first byte of a packet that holds its message uncoded. Coded packets begin with a lower one."""
_LEAST_RANGE = 1 << 24
_WINDOW_BYTES = 4


class RangeCoder(ABC):
    """A packet is a fraction, and each step narrows the range that it lies in."""

    def __init__(self) -> None:
        self.range, self.length = AS_IT_IS, 1
        """The range is counted in units of the last of `length` bytes."""

    def normalize(self) -> None:
        while self.range < _LEAST_RANGE:
            self.range <<= 8
            self._shift()
            self.length += 1

    def narrow(self, split: int, upper: bool) -> bool:
        """Cut the range at `split`, and keep one part. When unpacking, the packet says which."""
        upper = self._choose(split, upper)
        self.range = self.range - split if upper else split
        return upper

    @abstractmethod
    def _shift(self) -> None: ...

    @abstractmethod
    def _choose(self, split: int, upper: bool) -> bool: ...


class Encoder(RangeCoder):
    def __init__(self) -> None:
        super().__init__()
        self._low = self._low_before = 0

    def begin_token(self) -> None:
        self._low_before = self._low

    def finish(self) -> bytes:
        """The shortest packet that is the lowest of its length in the range, and was not so a token earlier."""
        self.normalize()
        for dropped in range(_WINDOW_BYTES, -1, -1):
            step = 1 << 8 * dropped
            lowest = -(-self._low // step)
            if lowest * step < self._low + self.range and (not self._low or (lowest - 1) * step >= self._low_before):
                break
        return lowest.to_bytes(self.length - dropped, "big")

    def _shift(self) -> None:
        self._low <<= 8
        self._low_before <<= 8

    def _choose(self, split: int, upper: bool) -> bool:
        if upper:
            self._low += split
        return upper


class Decoder(RangeCoder):
    def __init__(self, packet: bytes) -> None:
        super().__init__()
        self._packet, self._above_low = packet, int.from_bytes(packet[:1], "big")

    def is_over(self) -> bool:
        """A packet has no sign for its end. It is over once it is the lowest one of its length in the range."""
        self.normalize()
        past_end = self.length - len(self._packet)
        return past_end >= 0 and not self._above_low >> 8 * past_end

    def _shift(self) -> None:
        self._above_low = self._above_low << 8 | int.from_bytes(self._packet[self.length : self.length + 1], "big")

    def _choose(self, split: int, upper: bool) -> bool:
        if self._above_low < split:
            return False
        self._above_low -= split
        return True

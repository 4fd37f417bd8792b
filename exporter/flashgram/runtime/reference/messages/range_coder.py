"""A range coder. Mirrors firmware/src/messages/fg_range_coder.c, which holds only four bytes of each number."""

AS_IT_IS = 0xFF
"""The first byte of a packet that holds its message uncoded. Coded packets begin with a lower one."""
_LEAST_RANGE = 1 << 24
_WINDOW_BYTES = 4


class RangeCoder:
    """A packet is a fraction, and each step narrows the range that it lies in. Given a packet, this unpacks it."""

    def __init__(self, packet: bytes | None = None) -> None:
        self._packet, self._length = packet, 1
        # These count in units of the last of so many bytes. `_value` is the packet's first bytes.
        self.range, self._low, self._low_before, self._value = AS_IT_IS, 0, 0, self._byte_at(0)

    def normalize(self) -> None:
        while self.range < _LEAST_RANGE:
            self.range, self._low, self._low_before = self.range << 8, self._low << 8, self._low_before << 8
            self._value = self._value << 8 | self._byte_at(self._length)
            self._length += 1

    def narrow(self, split: int, upper: bool) -> bool:
        """Cut the range at `split`, and keep one part. When unpacking, the packet says which."""
        if self._packet is not None:
            upper = self._value >= self._low + split
        self._low, self.range = (self._low + split, self.range - split) if upper else (self._low, split)
        return upper

    def begin_token(self) -> None:
        self._low_before = self._low

    def finish(self) -> bytes:
        """The shortest packet for which `is_over` holds now, and did not hold before the last token."""
        self.normalize()
        for dropped in range(_WINDOW_BYTES, -1, -1):
            step = 1 << 8 * dropped
            lowest = -(-self._low // step)
            if lowest * step < self._low + self.range and (not self._low or (lowest - 1) * step >= self._low_before):
                break
        return lowest.to_bytes(self._length - dropped, "big")

    def is_over(self) -> bool:
        """No sign marks a message's end. It is over when no lower packet of the same length lies in the range."""
        self.normalize()
        past_end = self._length - len(self._packet or b"")
        return past_end >= 0 and self._value - self._low < 1 << 8 * past_end

    def _byte_at(self, place: int) -> int:
        return self._packet[place] if self._packet and place < len(self._packet) else 0

"""The board's random numbers. Mirrors firmware/src/fg_random.h."""


class Generator:
    """A small fast chaotic generator (Doty-Humphrey's SFC) in bytes."""

    def __init__(self, seed: int) -> None:
        self.fraction, self._b, self._c, self._counter = seed.to_bytes(4, "little")
        for _ in range(16):
            self.byte()

    def byte(self) -> int:
        b, c = self._b, self._c
        result = (self.fraction + b + self._counter) & 255
        self.fraction = b ^ b >> 2
        self._b = 3 * c & 255
        self._c = ((c << 3 | c >> 5) + result) & 255
        self._counter = (self._counter + 1) & 255
        return result

    def below(self, limit: int) -> int:
        """A byte of the state serves as the fraction, so that no outcome is favoured by rounding."""
        whole = self.byte() * limit
        return (whole + (self.fraction * limit >> 8)) >> 8

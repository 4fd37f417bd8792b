"""The board's random numbers. Mirrors random_below in firmware/src/fg_sampling.c."""


class Generator:
    """A small fast chaotic generator (Doty-Humphrey's SFC) in bytes."""

    def __init__(self, seed: int) -> None:
        self._a, self._b, self._c, self._counter = seed.to_bytes(4, "little")
        for _ in range(16):
            self.below(0)

    def below(self, limit: int) -> int:
        """A byte of the state serves as the fraction, so that no outcome is favoured by rounding."""
        b, c = self._b, self._c
        whole = (self._a + b + self._counter) & 255
        self._a = b ^ b >> 2
        self._b = 3 * c & 255
        self._c = ((c << 3 | c >> 5) + whole) & 255
        self._counter = (self._counter + 1) & 255
        return (whole << 8 | self._a) * limit >> 16

    def wide(self) -> int:
        """Nearly any number of 16 bits."""
        return self.below(255) << 8 | self._b

"""The board's random numbers. Mirrors firmware/src/kernel/fg_random.c."""


class Generator:
    """Doty-Humphrey's small fast chaotic generator (SFC), with four bytes of state."""

    def __init__(self, seed: int) -> None:
        self.state = tuple(seed.to_bytes(4, "little"))
        for _ in range(16):
            self.byte()

    def byte(self) -> int:
        a, b, c, counter = self.state
        result = (a + b + counter) & 255
        self.state = b ^ b >> 2, 3 * c & 255, ((c << 3 | c >> 5) + result) & 255, (counter + 1) & 255
        return result

    def branch(self) -> None:
        """Leave this stream of numbers for another."""
        self.state = *self.state[:3], self.state[3] ^ 0x55

    def wide(self) -> int:
        """Any number of 16 bits."""
        return self.byte() << 8 | self.byte()

    def below(self, limit: int) -> int:
        """A byte of the state serves as the fraction, so that no outcome is favoured by rounding."""
        return (self.byte() << 8 | self.state[0]) * limit >> 16

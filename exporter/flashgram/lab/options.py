"""What kind of full model to train."""

from dataclasses import dataclass
from enum import Enum

from flashgram.reporting import FlashgramError

MAX_ORDER = 20
K_RANGE = (1e-9, 1e3)
DISCOUNT_RANGE = (1e-6, 1.0)


class Smoothing(str, Enum):
    MLE = "mle"
    LAPLACE = "laplace"
    ADD_K = "add-k"
    ABSOLUTE = "absolute"
    KNESER_NEY = "kneser-ney"
    MODIFIED_KNESER_NEY = "modified-kneser-ney"

    @property
    def interpolates(self) -> bool:
        """Whether it mixes in the shorter contexts; the others look at the longest alone."""
        return self not in (Smoothing.MLE, Smoothing.LAPLACE, Smoothing.ADD_K)

    @property
    def counts_contexts(self) -> bool:
        """Whether its lower orders count the distinct words before an n-gram instead of its occurrences."""
        return self in (Smoothing.KNESER_NEY, Smoothing.MODIFIED_KNESER_NEY)


@dataclass(frozen=True)
class TrainOptions:
    order: int = 3
    smoothing: Smoothing = Smoothing.MODIFIED_KNESER_NEY
    discount: float | None = None
    """For absolute discounting and Kneser-Ney; None estimates one for each order."""
    k: float | None = None
    """For add-k; None tunes it on held-out text."""

    def __post_init__(self) -> None:
        if not 0 <= self.order <= MAX_ORDER:
            raise FlashgramError(f"--order {self.order} is out of range. Choose 0 to {MAX_ORDER}.")
        self._check("--discount", self.discount, DISCOUNT_RANGE, Smoothing.KNESER_NEY, Smoothing.ABSOLUTE)
        self._check("--k", self.k, K_RANGE, Smoothing.ADD_K)

    def _check(self, option: str, value: float | None, limits: tuple[float, float], *users: Smoothing) -> None:
        if value is None:
            return
        if self.smoothing not in users:
            names = " or ".join(user.value for user in users)
            raise FlashgramError(f"{option} has no meaning for {self.smoothing.value}. Add --smoothing {names}.")
        if not limits[0] <= value <= limits[1]:
            raise FlashgramError(f"{option} {value:g} is out of range. Choose {limits[0]:g} to {limits[1]:g}.")

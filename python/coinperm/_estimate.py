"""An estimate of a number of perfect boards."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from typing import Any

FEWEST_DIGITS = 2
MOST_DIGITS = 9


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """It is no count: the truth lies between `low` and `high` about 95 times in 100.

    caveat: Why the interval is not to be trusted, if it is not.
    """

    value: float
    low: float
    high: float
    caveat: str | None

    def __str__(self) -> str:
        """Like `≈ 1.17e22 [1.14e22, 1.21e22]`. The interval is rounded outward, so it never looks too narrow."""
        half_width = Decimal((self.high - self.low) / 2)
        # The last digit is in the place of the half-width's first.
        digits = Decimal(self.value).adjusted() - half_width.adjusted() + 1
        digits = min(max(digits, FEWEST_DIGITS), MOST_DIGITS)
        value = scientific(self.value, digits, ROUND_HALF_EVEN)
        low = scientific(self.low, digits, ROUND_FLOOR)
        high = scientific(self.high, digits, ROUND_CEILING)
        doubt = "" if self.caveat is None else ", not to be trusted"
        return f"≈ {value} [{low}, {high}]{doubt}"


def scientific(number: float, digits: int, rounding: str) -> str:
    rounded = Context(prec=digits, rounding=rounding).create_decimal(number)
    return f"{rounded:.{digits - 1}e}".replace("e+", "e")


def estimate_from_json(answer: Any) -> Estimate | None:
    """From a report, or a cell of a table."""
    estimate = answer["estimate"]
    if estimate is None:
        return None
    return Estimate(
        value=float(estimate["perfect"]),
        low=float(estimate["low"]),
        high=float(estimate["high"]),
        caveat=answer.get("estimate_caveat"),
    )

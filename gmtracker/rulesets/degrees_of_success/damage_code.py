"""Damage codes such as `2 DoS+3`, and the old dice that they replace."""

import re
from functools import lru_cache
from typing import NamedTuple

from gmtracker.core.model.values.dice import plain_signs
from gmtracker.core.model.values.explained import Explained, explain
from gmtracker.core.model.values.limits import MAX_DICE, MAX_SCORE, Refused

CODE = re.compile(r"(\d{0,9}) ?(dos|d10|d5)(?: ?([+-]) ?(\d{1,9}))?|([+-]?\d{1,9})", re.ASCII)


class DamageCode(NamedTuple):
    factor: int
    flat: int

    def explained(self, degrees: int) -> Explained:
        return explain("Damage", (f"degrees ({degrees} × {self.factor})", self.factor * degrees)).plus(
            ("flat", self.flat)
        )

    def __str__(self) -> str:
        if not self.factor:
            return str(self.flat)
        return f"{self.factor} DoS{self.flat:+}" if self.flat else f"{self.factor} DoS"


@lru_cache(maxsize=1024)
def parse_code(text: str) -> DamageCode:
    match = CODE.fullmatch(plain_signs(text))
    if not match:
        raise Refused(f"“{text[:40]}” is not a damage code: write it like 2 DoS+3, 1d10+3 or 1d5")
    count, unit, sign, flat, plain = match.groups()
    if plain:
        code = DamageCode(0, int(plain))
    else:
        code = DamageCode(int(count or 1) * (2 if unit == "d10" else 1), int(sign + flat) if sign else 0)
    if int(count or 1) > (2 * MAX_DICE if unit == "dos" else MAX_DICE) or abs(code.flat) > MAX_SCORE:
        raise Refused(f"“{text}” is past the limit of {MAX_DICE} dice ({2 * MAX_DICE} DoS) and {MAX_SCORE} more")
    return code

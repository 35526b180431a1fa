"""Numbers that carry the terms that they were added up from."""

from collections.abc import Iterable

from msgspec import Struct

from gmtracker.core.model.values.formatting import isolated, minus
from gmtracker.core.model.values.limits import Amount, Label

Term = tuple[Label, Amount]
_FLOOR = "at least "


class Explained(Struct, frozen=True, gc=False):
    label: str
    terms: tuple[Term, ...]
    value: int

    def plus(self, *terms: Term) -> "Explained":
        """With more terms, leaving out those that add nothing."""
        kept, value = self.terms, self.value
        for term in terms:
            if term[1]:
                kept += (term,)
                value += term[1]
        return self if kept is self.terms else Explained(self.label, kept, value)

    def adjusted_to(self, value: int, why: str) -> "Explained":
        """Brought to `value` by one more term, so that the terms still add up."""
        return self.plus((why, value - self.value))

    def at_least(self, floor: int) -> "Explained":
        return self if self.value >= floor else self.adjusted_to(floor, f"{_FLOOR}{floor}")


def explain(label: str, *terms: Term) -> Explained:
    value = 0
    for term in terms:
        value += term[1]
    return Explained(label, terms, value)


def arithmetic(terms: Iterable[Term]) -> str:
    """`ATTACK 12 − DEFENCE 5`. Zero terms that were kept are things taken off, such as DEFENCE 0."""
    parts: list[str] = []
    for label, amount in terms:
        if label.startswith(_FLOOR):
            parts.append(f"(but {label})")
        elif parts:
            parts += ("+" if amount > 0 else "−", isolated(label), str(abs(amount)))
        else:
            parts += (label, minus(amount))
    return " ".join(filter(None, parts))

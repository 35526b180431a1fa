"""Who is a member of the party, whichever side they are on."""

from collections import Counter
from collections.abc import Iterable

from gmtracker.core.actions.base import TargetedEdit
from gmtracker.core.engine.step import Encounter, Step
from gmtracker.core.model.shared_facts import JoinedParty, LeftParty
from gmtracker.core.model.values.limits import Refused


def refuse_namesakes(step: Step, changed: Iterable[str]) -> None:
    """No two members have one name, also where one of them is dead, retired or left out."""
    if members := [step[who] for who in changed if step[who].member]:
        bearers = Counter(who.name.casefold() for who in step.fight.members())
        for who in members:
            if bearers[who.name.casefold()] > 1:
                raise Refused(f"The party already has a {who.name}. Give this one another name.")


class SetMembership(TargetedEdit, frozen=True):
    member: bool

    def run(self, step: Step) -> None:
        if step.fight.phase == "camp":
            raise Refused("Everyone in camp is a member. Retire them instead.")
        if step[self.target].member != self.member:
            step.update_combatant(self.target, member=self.member)
            refuse_namesakes(step, [self.target])
            kind = JoinedParty if self.member else LeftParty
            step.emit(kind(self.target))

    def title(self, fight: Encounter) -> str:
        return f"{fight[self.target].name} {'joins' if self.member else 'leaves'} the party"

"""What happened, as small data, and the templates that put it into words."""

from typing import Literal, NamedTuple

from gmtracker.core.model.dice import Roll
from gmtracker.core.model.explained import Term
from gmtracker.core.model.limits import Amount, Label, Notes, Record

Tone = Literal["plain", "good", "warn", "bad", "info", "faint"]


class Fact(Record, frozen=True, omit_defaults=True):
    """`kind` picks the wording, and the wording gives the other fields their meaning."""

    kind: Label
    who: Label = ""
    whom: Label = ""
    name: Notes = ""
    amount: Amount = 0
    limit: Amount = 0
    terms: tuple[Term, ...] = ()
    rolls: tuple[Roll, ...] = ()


PARAGRAPH = Fact("paragraph")
SAME = "="


class Wording(NamedTuple):
    """Templates over a fact's fields and `{roll}`, `{sum}`, `{total}`, `{signed}` and `{weapon}`."""

    say: str = ""  # the sentence in the log
    detail: str = ""  # dice and arithmetic, in small print
    verdict: str = ""  # beside the die in a dialog
    tone: Tone = "plain"
    public: str = ""  # all that players may read: nothing by default, or SAME for the sentence
    several: str = ""  # one sentence for a run of these, with all their names as {who}
    tally: Literal["", "miss", "hit", "critical"] = ""  # what it counts as in the after-action report


SHARED_WORDING = {
    "paragraph": Wording(),
    "harm": Wording(),  # `who` cost `whom` `amount` health: kept for the report and for late corrections
    "overruled": Wording(detail="Overruled by the GM: {name}"),
    "note": Wording("GM: {name}"),
    "started": Wording("The fight begins.", public=SAME),
    "ended": Wording("The fight is over.", public=SAME),
    "resumed": Wording("The fight goes on.", public=SAME),
    "restarted": Wording("The encounter is back at its set-up."),
    "round_ends": Wording("Round {amount} ends.", public=SAME),
    "joined": Wording("{who} joins the fight.", public=SAME, several="{who} join the fight."),
    "reserved": Wording("{who} waits in reserve.", several="{who} wait in reserve."),
    "removed": Wording("{who} is removed."),
    "entered": Wording("{who} enters the fight.", public=SAME, several="{who} enter the fight."),
    "reserve": Wording("{who} goes into reserve."),
    "fled": Wording("{who} flees.", public=SAME),
    "surrendered": Wording("{who} surrenders.", public=SAME),
    "delayed": Wording("{who} delays until after {whom}.", public=SAME),
    "turn_given": Wording("The GM gives the turn to {who}."),
    "tie": Wording("{who} goes before {whom} when they tie."),
    "tie_later": Wording("{who} goes before {whom} when they tie, from the next round."),
    "engaged": Wording("{who} is now fighting {whom}.", public=SAME),
    "disengaged": Wording("{who} is fighting nobody.", public=SAME),
    "held": Wording("{who} does not attack: {whom} is already down.", public=SAME),
    "side": Wording("{who} changes sides: {name}.", public=SAME),
    "hidden": Wording("{who} is hidden from the players."),
    "shown": Wording("{who} is shown to the players."),
    "edited": Wording("The GM edits {who}: {name}."),
    "corrected": Wording("The GM corrects {who}."),
    "refreshed": Wording("{who} is brought up to date from the party's record."),
    "titled": Wording("The encounter is now called {name}."),
    "party": Wording("The party in this encounter is {name}."),
    "option": Wording("Option changed: {name}."),
    "initiative": Wording("{who} has initiative {total}.", "{who}: {sum}."),
    "health_rolled": Wording(detail="Full health of {who} is {amount}: {name} rolled {roll}."),
    "initiative_set": Wording("{who} has initiative {amount}."),
    "damaged": Wording("{whom} takes {amount} damage.", tone="bad", public="{whom} is hurt."),
    "healed": Wording("{whom} is healed by {amount}.", tone="good", public="{whom} is healed."),
    "amount_roll": Wording(detail="Rolled {roll}.", verdict="{amount} in all."),
    "killed": Wording("The GM declares {who} dead.", tone="bad"),
    "revived": Wording("The GM takes back the death of {who}.", tone="good"),
    "condition": Wording("{who} is now {name}.", public=SAME),
    "condition_terms": Wording(detail="{name}."),
    "condition_ends": Wording("{who} is no longer {name}.", public=SAME),
    "wears_off": Wording(detail="{who}, {name}: rolled {roll}, and it ends.", verdict="It ends.", tone="good"),
    "holds": Wording("{who} is still {name}.", "Rolled {roll}.", "It holds.", public=SAME),
    # `limit` is the number of the history entry that is corrected.
    "given_back": Wording(
        "Correction: the {amount} damage to {whom} in {name} is taken back.",
        tone="good",
        public="Correction: a blow to {whom} in {name} is taken back.",
    ),
    "moved": Wording("{whom} takes {amount} damage in their place.", tone="bad", public="It struck {whom} instead."),
    "healed_since": Wording(detail="{amount} of it had been healed since."),
    "remnant": Wording(),  # a blow left `name`, which is the ruleset's own, on `whom`
}

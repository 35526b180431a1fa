"""Degrees of Success facts in words."""

from gmtracker.core.model.facts import SAME, SHARED_WORDING, Wording

_TEST = "Needed {total} or less ({sum}), rolled {roll}: "
_REACTION = "{who}'s {name} needed {limit} or less, rolled {roll}: "

WORDING = SHARED_WORDING | {
    "edge_advantage": Wording(detail="Advantage: {name}."),
    "edge_disadvantage": Wording(detail="Disadvantage: {name}."),
    "edge_none": Wording(detail="No edge: {name}."),
    "test_made": Wording(detail=_TEST + "{name}.", verdict="Made: {name}.", tone="good"),
    "test_failed": Wording(detail=_TEST + "{name}.", verdict="Failed: {name}."),
    "test_jams": Wording(detail=_TEST + "a jam.", verdict="The gun jams.", tone="warn"),
    "passes": Wording("{who} passes a test of {name}.", tone="good", public=SAME),
    "fails": Wording("{who} fails a test of {name}.", tone="warn", public=SAME),
    "reaction_made": Wording(detail=_REACTION + "it cancels {amount}.", verdict="It cancels {amount}.", tone="good"),
    "reaction_failed": Wording(detail=_REACTION + "failed.", verdict="Failed: above {limit}."),
    "location": Wording(detail="{name}: {sum} = {total}.", verdict="{name}: {sum} = {total}"),
    "miss": Wording("{who} misses {whom} with {weapon}.", public=SAME, tally="miss"),
    "jam": Wording("{who} fires at {whom}, and {weapon} jams.", tone="warn", public=SAME, tally="miss"),
    "evaded": Wording("{whom} evades {who}'s attack with {weapon}.", public=SAME, tally="miss"),
    "hit": Wording(
        "{who} hits {whom} with {weapon} for {amount}.", tone="bad", public="{who} hits {whom}.", tally="hit"
    ),
    "hits": Wording(
        "{who} hits {whom} with {weapon} {limit} times, for {amount}.",
        tone="bad",
        public="{who} hits {whom}.",
        tally="hit",
    ),
    "jam_cleared": Wording("{who} clears the jam.", public=SAME),
}

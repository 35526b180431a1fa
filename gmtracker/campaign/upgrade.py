"""Makes campaigns of what version 1 kept: each party's record, and the fight that was left open."""

from contextlib import closing
from hashlib import sha256
from pathlib import Path

from msgspec.structs import replace

from gmtracker import rulesets
from gmtracker.campaign import bringing_in, party, shelf
from gmtracker.campaign.campaign import Campaign
from gmtracker.campaign.scenes import info_of
from gmtracker.core.engine.history import History
from gmtracker.core.engine.step import AnyRules, new_encounter
from gmtracker.core.model.limits import Refused
from gmtracker.storage import campaign_store, news, old_parties, open_fight, settings, working_copy
from gmtracker.storage.campaign_store import SceneInfo
from gmtracker.storage.working_copy import Waiting, WorkingCopy

LeftOpen = dict[tuple[str, str], tuple[Waiting, History]]  # by ruleset and party


def _is_left_open(copy: Waiting) -> bool:
    about = copy.about
    if not copy.outdated or about.put_by:
        return False
    if not about.path:
        return True
    is_the_latest = about.unsaved or not open_fight.has_changed(Path(about.path), about.fingerprint)
    is_example = Path(about.path).parent.parts[-2:] == ("resources", "examples")  # wherever that release was installed
    return is_the_latest and not is_example


def _fights_left_open() -> LeftOpen:
    """The latest of each party."""
    found: LeftOpen = {}
    for waiting in filter(_is_left_open, working_copy.waiting()):
        try:
            with closing(WorkingCopy(waiting.file)) as copy, copy.set_aside_if_damaged():
                history = copy.history()
            found.setdefault((history.fight.rules.id, history.fight.party), (waiting, history))
        except Refused as refusal:
            news.report(str(refusal))
    return found


def _link(waiting: Waiting, history: History) -> SceneInfo:
    about = waiting.about
    saved_entries = -1 if about.unsaved else len(history.done)
    return replace(info_of(history.fight), path=about.path, fingerprint=about.fingerprint, saved_entries=saved_entries)


def _finish(campaign: Campaign, adopted: Waiting | None) -> None:
    """Only once the campaign is on disk does the working copy go."""
    campaign.header.touched = adopted.about.touched if adopted else 0
    campaign.commit()
    campaign.store.close()
    if campaign.store.problem:
        raise Refused(f"The campaign of {campaign.header.name} could not be made: {campaign.store.problem}.")
    if adopted:
        WorkingCopy(adopted.file).discard()


def _upgrade_record(rules: AnyRules, name: str, left_open: tuple[Waiting, History] | None) -> None:
    # The id comes from the name, so an upgrade that was cut off is not done twice.
    campaign_id = sha256(f"{rules.id}/{name}".encode()).hexdigest()[:10]
    if campaign_id in campaign_store.stored_ids():
        return
    recorded = old_parties.members(rules, name)
    options = left_open[1].fight.options if left_open else settings.load().options_for(rules)
    like = new_encounter(rules, party=shelf.unused_name(rules, name), options=options)
    like = replace(like, combatants={who.id: who for who in recorded}, roster=tuple(who.id for who in recorded))
    campaign = shelf.start(party.members_of(like, rested=False), like, campaign_id)
    adopted = None
    # A fight that the record has moved on from comes back on its own, and touches nothing.
    if left_open and bringing_in.is_up_to_date(left_open[1], campaign.last.fight):
        adopted, history = left_open
        bringing_in.bring_in(campaign, history, _link(adopted, history))
    _finish(campaign, adopted)
    old_parties.forget(rules, name, recorded)


def run() -> None:
    """What cannot be done now is reported, and tried again at the next start."""
    try:
        records = [key for key in old_parties.waiting() if key[0] in rulesets.RULESETS]
    except Refused as refusal:
        news.report(str(refusal))
        return
    left_open = _fights_left_open()
    for ruleset_id, name in dict.fromkeys([*records, *left_open]):
        rules = rulesets.find(ruleset_id)
        try:
            if (ruleset_id, name) in records:
                _upgrade_record(rules, name, left_open.get((ruleset_id, name)))
            elif shelf.find(rules, name) is None:
                waiting, history = left_open[ruleset_id, name]
                _finish(bringing_in.start_from(history, _link(waiting, history))[0], waiting)
        except Refused as refusal:
            news.report(str(refusal))

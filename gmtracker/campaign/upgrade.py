"""Makes campaigns of what version 1 kept: each party's record, and the fight that was left open."""

from contextlib import closing
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from gmtracker import rulesets
from gmtracker.campaign import bringing_in, party, shelf
from gmtracker.campaign.campaign import Campaign
from gmtracker.campaign.scenes import info_of
from gmtracker.core.engine.history import History
from gmtracker.core.engine.step import AnyRules, new_encounter
from gmtracker.core.model.values.limits import Refused
from gmtracker.storage import campaign_store, news, old_parties, open_fight, working_copy
from gmtracker.storage.campaign_store import SceneInfo
from gmtracker.storage.working_copy import Waiting, WorkingCopy


class LeftOpen(NamedTuple):
    copy: Waiting
    history: History


def _is_left_open(copy: Waiting) -> bool:
    about = copy.about
    if not copy.outdated or about.put_by:
        return False
    if not about.path:
        return True
    is_the_latest = about.unsaved or not open_fight.has_changed(Path(about.path), about.fingerprint)
    is_example = Path(about.path).parent.parts[-2:] == ("resources", "examples")  # wherever that release was installed
    return is_the_latest and not is_example


def _fights_left_open() -> dict[tuple[str, str], LeftOpen]:
    """The latest of each party, by its ruleset and name."""
    found: dict[tuple[str, str], LeftOpen] = {}
    for waiting in filter(_is_left_open, working_copy.waiting()):
        try:
            with closing(WorkingCopy(waiting.file)) as copy, copy.set_aside_if_damaged():
                history = copy.history()
            found.setdefault((history.fight.rules.id, history.fight.party), LeftOpen(waiting, history))
        except Refused as refusal:
            news.report(str(refusal))
    return found


def _link(left_open: LeftOpen) -> SceneInfo:
    about, history = left_open.copy.about, left_open.history
    saved_entries = -1 if about.unsaved else len(history.done)
    return replace(info_of(history.fight), path=about.path, fingerprint=about.fingerprint, saved_entries=saved_entries)


def _write(campaign: Campaign, touched: float) -> None:
    campaign.header.touched = touched
    campaign.commit()
    campaign.store.close()
    if campaign.store.problem:
        raise Refused(f"The campaign of {campaign.header.name} could not be made: {campaign.store.problem}.")


def _make_campaign(campaign_id: str, rules: AnyRules, name: str, left_open: LeftOpen | None) -> None:
    recorded = old_parties.members(rules, name)
    options = left_open.history.fight.options if left_open else old_parties.options(rules)
    like = new_encounter(rules, party=shelf.unused_name(rules, name), options=options)
    like = replace(like, combatants={who.id: who for who in recorded}, roster=tuple(who.id for who in recorded))
    campaign = shelf.start(party.members_of(like, rested=False), like, campaign_id)
    # A fight that the record has moved on from comes back on its own, and touches nothing.
    if left_open and bringing_in.is_up_to_date(left_open.history, campaign.last.fight):
        bringing_in.bring_in(campaign, left_open.history, _link(left_open))
        _write(campaign, left_open.copy.about.touched)
    else:
        _write(campaign, touched=0)


def _is_as_made(campaign_id: str, left_open: LeftOpen | None) -> bool:
    """Once a campaign has been used, whatever version 1 still has for its party was never part of it."""
    header = shelf.headers().get(campaign_id)
    return header is not None and header.touched in (0, left_open.copy.about.touched if left_open else 0)


def _upgrade(rules: AnyRules, name: str, has_record: bool, left_open: LeftOpen | None) -> None:
    """The campaign is written, then the record goes, then the working copy. If cut off, the next start goes on."""
    if has_record:
        campaign_id = sha256(f"{rules.id}/{name}".encode()).hexdigest()[:10]  # the same at every try
        if campaign_id not in campaign_store.stored_ids():
            _make_campaign(campaign_id, rules, name, left_open)
        if _is_as_made(campaign_id, left_open):
            old_parties.forget(rules, name, shelf.read_party(campaign_id).members())
    elif left_open and shelf.find(rules, name) is None:
        _write(bringing_in.start_from(left_open.history, _link(left_open))[0], left_open.copy.about.touched)
    if left_open:
        holders = [key for key in shelf.names(rules) if shelf.holds_scene(key, left_open.history.fight.id)]
        if any(_is_as_made(key, left_open) for key in holders):
            WorkingCopy(left_open.copy.file).discard()


def run() -> None:
    """What cannot be done now is reported, and tried again at the next start."""
    try:
        records = [key for key in old_parties.waiting() if rulesets.is_known(key[0])]
    except Refused as refusal:
        news.report(str(refusal))
        return
    left_open = _fights_left_open()
    for key in dict.fromkeys([*records, *left_open]):
        ruleset_id, name = key
        try:
            _upgrade(rulesets.find(ruleset_id), name, key in records, left_open.get(key))
        except Refused as refusal:
            news.report(str(refusal))

"""All the GM's campaigns: finding, opening, starting, importing and deleting them."""

import re
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from gmtracker import rulesets
from gmtracker.campaign import exporting, party
from gmtracker.campaign.campaign import Campaign
from gmtracker.campaign.scenes import info_of
from gmtracker.core.engine.history import History
from gmtracker.core.engine.step import AnyRules, Encounter
from gmtracker.core.model.encounter import new_id
from gmtracker.core.model.entry import Patch
from gmtracker.core.model.values.formatting import isolated
from gmtracker.core.model.values.limits import Refused
from gmtracker.core.model.values.naming import numbered
from gmtracker.storage import backups, campaign_file, campaign_store, encounter_file, files, folders, news
from gmtracker.storage.campaign_file import Contents
from gmtracker.storage.campaign_store import CampaignStore, Header
from gmtracker.storage.formats.refusals import Damaged, Foreign, TooNew

ResultT = TypeVar("ResultT")


def _load(store: CampaignStore, is_locked_out: bool = False) -> Campaign:
    """Reads all that playing on needs, so that damage there is found now. No rule runs: its fault is not damage."""
    with store.reading():
        campaign = Campaign(store, store.header(), is_locked_out)
        staged = [info.id for info in campaign.prepared() if info.staged]  # the next action rewrites them
        for scene_id in (campaign.header.last, campaign.header.bookmark, *staged):
            campaign.load(scene_id)
    return campaign


def _is_sound(file: Path) -> bool:
    with closing(CampaignStore("", file)) as store:
        try:
            _load(store)
        except (Damaged, Foreign):
            return False
    return True


def _restore(campaign_id: str) -> bool:
    with closing(CampaignStore(campaign_id)) as store:
        if not store.lock():
            raise Refused("A campaign that is open in another window cannot be read.")
        try:
            if backups.restore(store.file, "A campaign", _is_sound):
                return True
            for useless in backups.every(store.file.stem):  # or it would be found missing at every start
                folders.set_aside(useless)
        except OSError as error:
            raise Refused(f"A campaign is damaged, and could not be restored: {files.cause(error)}.") from None
    return False


def _with_restoring(campaign_id: str, read: Callable[[CampaignStore], ResultT]) -> tuple[CampaignStore, ResultT]:
    """The store is left open."""
    store = CampaignStore(campaign_id)
    try:
        try:
            return store, read(store)
        except (Damaged, Foreign):
            store.close()
            if not _restore(campaign_id):
                raise Refused("That campaign could not be restored.") from None
            return store, read(store)
    except TooNew as refusal:
        store.close()
        raise TooNew(f"A campaign was left alone: {refusal}.") from None
    except Refused:
        store.close()
        raise


def _header(store: CampaignStore) -> Header:
    header = store.header()
    if not rulesets.is_known(header.ruleset):
        raise TooNew(f"its ruleset, “{header.ruleset[:40]}”, is not one that this version knows")
    return header


def headers() -> dict[str, Header]:
    """By id, the last used first. What is wrong with any is reported."""
    found = {}
    for campaign_id in campaign_store.stored_ids():
        try:
            store, found[campaign_id] = _with_restoring(campaign_id, _header)
            store.close()
        except Refused as refusal:
            news.report(str(refusal))
    return dict(sorted(found.items(), key=lambda each: -each[1].touched))


def names(rules: AnyRules) -> dict[str, str]:
    """By id."""
    return {key: header.name for key, header in headers().items() if header.ruleset == rules.id}


def find(rules: AnyRules, name: str) -> str | None:
    return next((key for key, known in names(rules).items() if known.casefold() == name.casefold()), None)


def open_campaign(campaign_id: str) -> Campaign:
    """To write, unless another window does."""
    return _with_restoring(campaign_id, lambda store: _load(store, is_locked_out=not store.lock()))[1]


def read_party(campaign_id: str) -> Encounter:
    """The last chapter as it stands, also while a window is writing it."""
    store, campaign = _with_restoring(campaign_id, _load)
    store.close()
    return campaign.last.fight


def holds_scene(campaign_id: str, scene_id: str) -> bool:
    store, found = _with_restoring(campaign_id, lambda store: store.has_scene(scene_id))
    store.close()
    return found


def start(members: party.Members, like: Encounter, campaign_id: str = "") -> Campaign:
    """A new campaign, in camp, with the name and options of `like`. Its first commit writes it."""
    camp = party.camp_with(members, like)
    return Campaign.create(Contents([(info_of(camp), History(camp))], []), campaign_id)


def unused_name(rules: AnyRules, name: str) -> str:
    taken = names(rules).values()
    return numbered(name, 1, taken)[0] if name.casefold() in map(str.casefold, taken) else name


def _rename_throughout(history: History, old: str, new: str) -> None:
    def renamed(patch: Patch) -> Patch:
        return replace(patch, party=new) if patch.party == old else patch

    if history.fight.party == old:
        history.fight = replace(history.fight, party=new)
    for entries in (history.done, history.undone):
        entries[:] = [replace(entry, before=renamed(entry.before), after=renamed(entry.after)) for entry in entries]


def import_file(path: Path) -> Campaign:
    """It never replaces a campaign. Where its name is taken it gets a number, which no undo takes away."""
    contents = campaign_file.read(path)
    last = contents.chapters[-1][1].fight
    name = unused_name(last.rules, last.party)
    if name != last.party:
        for _, history in (*contents.chapters, *contents.prepared):
            _rename_throughout(history, last.party, name)
        news.report(
            f"{isolated(last.party)} is already here, and stays as it is. "
            f"{isolated(path.name)} was imported beside it, as {isolated(name)}."
        )
    campaign = Campaign.create(contents)
    campaign.commit(campaign.last)
    return campaign


def _place_for_copy(name: str, suffix: str) -> Path:
    plain_name = re.sub(r"\W+", "-", name).strip("-")[:40] or "copy"
    kept = folders.data_folder() / "deleted" / f"{plain_name}-{backups.today()}-{new_id()}{suffix}"
    try:
        kept.parent.mkdir(exist_ok=True)
    except OSError as error:
        raise Refused(f"Nothing was deleted, since no copy could be kept: {files.cause(error)}.") from None
    return kept


def delete(campaign: Campaign) -> Path:
    """Returns the copy that is kept, which can be imported."""
    campaign.require_writable()
    kept = _place_for_copy(campaign.header.name, campaign_file.SUFFIX)
    with news.collected() as damage:
        campaign_file.write(kept, exporting.contents(campaign))
    campaign.store.delete(set_aside=bool(damage))
    return kept


def delete_prepared(campaign: Campaign, scene_id: str) -> Path | None:
    """Returns the copy that is kept, unless it was too damaged for one."""
    campaign.require_writable()
    try:
        history = campaign.look_at(scene_id).history
    except (Damaged, Foreign):
        kept = None
    else:
        kept = _place_for_copy(history.fight.title, encounter_file.SUFFIX)
        encounter_file.write(kept, history)
    campaign.delete_prepared(scene_id)
    return kept

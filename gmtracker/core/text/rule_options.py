"""The rule options, in words."""

import re
from typing import Any

from msgspec.structs import replace

from gmtracker.core.engine.step import AnyRules, Encounter
from gmtracker.core.model.fields import Field, fields_of
from gmtracker.core.model.presets import preset_of
from gmtracker.core.model.values.formatting import isolated
from gmtracker.core.text.display import AnyDisplay

CUSTOM = "Custom mix"


def grouped_fields(rules: AnyRules) -> dict[str, list[Field]]:
    """By heading. A ruleset that names no groups has one, with no heading."""
    fields = {field.name: field for field in fields_of(rules.options_type)}
    groups = rules.option_groups or {"": tuple(fields)}
    return {heading: [fields[name] for name in names] for heading, names in groups.items()}


def preset_title(rules: AnyRules, options: Any) -> str:
    preset = preset_of(rules.presets, options)
    return preset.title if preset else CUSTOM


def options_in_brief(rules: AnyRules, options: Any) -> list[str]:
    """The nearest preset, if the ruleset has any, and then each option that is set otherwise."""
    nearest = min(rules.presets, key=lambda preset: len(preset.departures(options)), default=None)
    usual = nearest.applied_to(rules.options_type()) if nearest else rules.options_type()
    others = [
        f"{field.label}: {field.show(getattr(options, field.name))}"
        for field in fields_of(rules.options_type)
        if getattr(options, field.name) != getattr(usual, field.name)
    ]
    return [nearest.title, *others] if nearest else others


def whom_it_would_alter(fight: Encounter, options: Any, display: AnyDisplay) -> str:
    """Those whose status would be another under these options, and those whose sheets would lack something."""
    then = replace(fight, options=options)
    altered = [
        f"{isolated(who.name)} ({fight.status(who)} → {then.status(who)})"
        for who in map(fight.__getitem__, fight.roster)
        if fight.status(who) is not then.status(who)
    ]
    statuses = f"This changes the status of {', '.join(altered)}." if altered else ""
    return f"{statuses} {display.warning_of_options(fight, options)}".strip()


def options_as_markdown(rules: AnyRules, options: Any) -> str:
    if not fields_of(rules.options_type):
        return ""
    preset = f": {preset_title(rules, options)}" if rules.presets else ""
    lines = [f"## Options in this encounter{preset}"]
    for heading, fields in grouped_fields(rules).items():
        lines.append(f"\n**{heading}**\n" if heading else "")
        for field in fields:
            value = getattr(options, field.name)
            lines.append(f"- {field.label}: **{field.show(value)}.** {field.meanings.get(value, field.hint)}")
    return "\n".join(lines) + "\n\n"


def page_under(markdown: str, options: Any) -> str:
    """A ruleset's page of the manual, without the passages that these options turn off.

    A passage lies between `<!-- if NAME is VALUE or VALUE -->` and `<!-- end -->`. `if never` is for the manual alone.
    """

    def kept(passage: re.Match[str]) -> str:
        name, _, values = passage[1].partition(" is ")
        return passage[2] if values and str(getattr(options, name)).lower() in values.split(" or ") else ""

    return re.sub(r"<!-- if (.*?) -->(.*?)<!-- end -->", kept, markdown, flags=re.DOTALL)

"""What the survivor of a merge takes from the other, and giving it back. Both are locked."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from pydantic_core import to_jsonable_python

from memories import index
from memories.actions import derive, requests, versions
from memories.actions.versions import as_stored
from memories.inputs import Metadata
from memories.models import Memory, MemorySource, MemoryVersion, State
from reflection.actions import validity
from reflection.models import Step
from reflection.models.consolidation import Apart
from tenants import clock, limits
from tenants.actors import Actor
from tenants.errors import Invalid
from tenants.inputs import checked

# Tags and metadata are users' text, so a step names the versions that hold them.
_RECORDED = (
    *("pinned", "importance", "expires_at", "valid_from", "repeated_at", "confidence"),
    *("last_used_at", "stability", "state", "origin", "tags_inferred"),
)


def in_order(one: Memory, other: Memory) -> tuple[Memory, Memory]:
    """The survivor first: the one that depends least on sources, and then the older."""
    survivor, loser = sorted(
        (one, other), key=lambda each: (each.derived, _needs_all_its_sources(each), each.id)
    )
    return survivor, loser


def _needs_all_its_sources(memory: Memory) -> bool:
    return memory.derived and memory.source_links.filter(essential=True).exists()


def obstacle(survivor: Memory, loser: Memory) -> Apart | None:
    """What the survivor could not take over, if anything."""
    if survivor.disputed or loser.disputed:
        return Apart.DISPUTED
    if not _metadata_fits(survivor.metadata, loser.metadata):
        return Apart.METADATA
    if len({*survivor.tags, *loser.tags}) > limits.TAGS:
        return Apart.TAGS
    # A filter by kind must still find what a caller gave that kind.
    if survivor.kind != loser.kind and not loser.derived:
        return Apart.KIND
    if _needs_all_its_sources(survivor):
        return Apart.SOURCES
    # A caller's limit would be lifted on the word of a message, which may then be deleted.
    outlives = _later_expiry(survivor, loser) != survivor.expires_at
    return Apart.EXPIRY if outlives and loser.derived and not survivor.derived else None


def _metadata_fits(ours: dict[str, Any], theirs: dict[str, Any]) -> bool:
    try:
        checked(Metadata, theirs | ours, field="metadata")
    except Invalid:
        return False
    return all(_equal(ours[key], theirs[key]) for key in ours.keys() & theirs.keys())


def _equal(one: Any, other: Any) -> bool:
    return as_stored(one) == as_stored(other)


def _later_expiry(survivor: Memory, loser: Memory) -> datetime | None:
    return survivor.expires_at and loser.expires_at and max(survivor.expires_at, loser.expires_at)


def absorb(survivor: Memory, loser: Memory, step: Step, actor: Actor) -> None:
    """Merge, and save in the step what would undo it."""
    wording, before = versions.snapshot(survivor), _recorded(survivor)
    survivor.tags = list(dict.fromkeys([*survivor.tags, *loser.tags]))
    # Or the next analysis would replace those that a caller gave.
    survivor.tags_inferred &= loser.tags_inferred or not loser.tags
    survivor.metadata = loser.metadata | survivor.metadata
    survivor.pinned |= loser.pinned
    survivor.expires_at = _later_expiry(survivor, loser)
    survivor.valid_from = min(survivor.valid_from, loser.valid_from)
    survivor.repeated_at = max(survivor.last_said_at, loser.last_said_at)
    for name in ("importance", "last_used_at", "stability", "confidence"):
        setattr(survivor, name, max(getattr(survivor, name), getattr(loser, name)))
    survivor.state = min(survivor.state, loser.state, key=State.values.index)
    survivor.origin = survivor.origin or loser.origin
    # Having been said twice counts as a use, as it does for an exact duplicate.
    uses = loser.use_count + 1
    survivor.use_count += uses
    gained = _sources_to_gain(survivor, loser)
    MemorySource.objects.bulk_create(derive.links_to(survivor, gained, essential=False))
    _save(survivor, wording, actor)

    loser.valid_to, loser.superseded_by = loser.valid_from, survivor
    loser.save(update_fields=["valid_to", "superseded_by"])
    index.refresh(loser)
    step.before = {"survivor": before}
    step.after = {
        "superseded_by": str(survivor.id),
        "survivor": _recorded(survivor),
        "uses": uses,
        "source_ids": [str(each.id) for each in gained],
    }
    step.save()


def _sources_to_gain(survivor: Memory, loser: Memory) -> list[Memory]:
    """Those that state it. One that only explained a pronoun could not support it alone."""
    links = loser.source_links.exclude(source__in=survivor.source_links.values("source"))
    return [
        link.source
        for link in links.select_related("source")
        if not link.essential or link.source_id == loser.origin
    ]


def give_back(survivor: Memory, step: Step, actor: Actor) -> None:
    """Whatever has changed again since the merge is left as it is."""
    before, after = step.before["survivor"], step.after["survivor"]
    wording, now = versions.snapshot(survivor), _recorded(survivor)
    for name in _RECORDED:
        if now[name] == after[name]:
            setattr(survivor, name, Memory._meta.get_field(name).to_python(before[name]))  # type: ignore[union-attr]
    survivor.use_count = max(survivor.use_count - step.after["uses"], 0)
    kept = survivor.versions.filter(version__in=[before["version"], after["version"]])
    if len(both := list(kept.order_by("version"))) == 2:
        _without_gains(survivor, *both)
    survivor.source_links.filter(source__in=step.after["source_ids"]).delete()
    _save(survivor, wording, actor)


def _without_gains(survivor: Memory, old: MemoryVersion, new: MemoryVersion) -> None:
    survivor.tags = [tag for tag in survivor.tags if tag in old.tags or tag not in new.tags]
    survivor.metadata = {
        key: value
        for key, value in survivor.metadata.items()
        if key in old.metadata or key not in new.metadata or not _equal(value, new.metadata[key])
    }


def revive(loser: Memory) -> None:
    # Its very words were stored again meanwhile. The two are now near-duplicates like any others.
    if validity.twin_of(loser):
        loser.fingerprint = None
    loser.valid_to = loser.superseded_by = loser.deduplicated_at = None
    loser.assess_at = clock.now()
    loser.save()
    index.refresh(loser)


def _recorded(memory: Memory) -> Mapping[str, Any]:
    return {name: to_jsonable_python(getattr(memory, name)) for name in (*_RECORDED, "version")}


def _save(survivor: Memory, wording: MemoryVersion, actor: Actor) -> None:
    changed = versions.keep(wording, survivor, actor=actor)
    survivor.assess_at = clock.now()
    survivor.save()
    index.refresh(survivor)
    if "tags" in changed:
        requests.request_analysis([survivor], actor=actor)

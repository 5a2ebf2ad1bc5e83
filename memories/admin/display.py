"""A memory as lists write it."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from memories import access
from memories.actions import reading
from memories.admin.spaces import space_name
from memories.models import Memory, Recall, State, Tier
from tenants import clock
from tenants.actors import Actor
from tenants.admin.display import Tone, ago, badge, excerpt, link, page_of, shortened
from tenants.models import Subject, SubjectKind

SPACE_OWNERS = ("space__agent", "space__group")
STATE_TONES: dict[str, Tone] = {
    State.ACTIVE: "good",
    State.DORMANT: "info",
    State.DECAYED: "warn",
    State.CLEARED: "",
}
TIER_NAMES: dict[str, str] = {
    Tier.WORKING: "Working",
    Tier.SHORT_TERM: "Short-term",
    Tier.LONG_TERM: "Long-term",
}
_SUBJECT_CHARACTERS = 32
_LINE_CHARACTERS = 280
# What a search's score means: see `SearchResult.score`.
_DIRECT_ANSWER, _NOISE = 0.5, 0.3


@dataclass(frozen=True)
class Line:
    """For console/memory_lines.html."""

    url: str
    text: str
    marks: str
    note: str = ""


@dataclass(frozen=True)
class Relatives:
    """For console/memory_relatives.html."""

    title: str
    lines: list[Line]
    has_more: bool = False


def with_spaces(rows: QuerySet[Memory]) -> QuerySet[Memory]:
    return rows.select_related(*SPACE_OWNERS)


def read_audited(ids: list[UUID], actor: Actor) -> dict[UUID, Memory]:
    """Those that the actor may read, for a page that is about to show them."""
    rows = with_spaces(access.memories(actor)).in_bulk(ids)
    reading.record(list(rows.values()), actor=actor)
    return rows


def line(memory: Memory, actor: Actor, lead: str = "") -> Line:
    """For a row from `with_spaces`."""
    what = memory.voice if memory.is_turn else memory.get_kind_display()
    return Line(
        page_of(memory),
        words(memory, _LINE_CHARACTERS),
        format_html("{} {}", lead, marks(memory, actor)),
        format_html("{} · {} · {}", what, space_name(memory.space), ago(memory.occurred_at)),
    )


def words(memory: Memory, characters: int = 160) -> SafeString:
    if memory.state == State.CLEARED:
        return format_html('<em class="console-note">{}</em>', "Its text was cleared.")
    return excerpt(memory.content, characters)


def has_ended(memory: Memory) -> bool:
    return memory.valid_to is not None and memory.valid_to <= clock.now()


def marks(memory: Memory, actor: Actor, *, even_active: bool = False) -> SafeString:
    """Badges for whatever is out of the ordinary."""
    is_active = memory.state == State.ACTIVE
    possible: list[tuple[bool, str, Tone]] = [
        (not is_active, memory.get_state_display(), STATE_TONES[memory.state]),
        (is_active and even_active and not has_ended(memory), "Active", "good"),
        (has_ended(memory), "Superseded" if memory.superseded_by_id else "Ended", ""),
        (memory.outdated, "Outdated", ""),
        (access.is_disputed(actor, memory), "Disputed", "danger"),
        (memory.pinned, "Pinned", "accent"),
    ]
    return format_html_join(" ", "{}", ([badge(text, tone)] for on, text, tone in possible if on))


def score_tone(score: float) -> Tone:
    return "good" if score > _DIRECT_ANSWER else "info" if score >= _NOISE else ""


def score_badge(score: float) -> SafeString:
    return badge(f"{score:.2f}", score_tone(score))


def subject_link(subject: Subject | None) -> str:
    if subject is None:
        return "Nobody"
    name = shortened(str(subject), _SUBJECT_CHARACTERS)
    return link(page_of(subject), f"{name} (group)" if subject.kind == SubjectKind.GROUP else name)


def query_of(recall: Recall) -> str:
    return excerpt(recall.query, 300) if recall.query else "Its words were not kept."

"""A change to something that no list knows, as in "reports now go to Imran"."""

from reflection.rules import likeness
from reflection.rules.findings import Finding
from reflection.rules.frames import Frame, Phrase, content, tokens_of
from reflection.rules.lexicon import grammar
from reflection.rules.lexicon.synonyms import terms

_SWITCHING = terms("switch move change transfer migrate upgrade downgrade swap")
# Two names after these may be one place inside another, which `rivals` knows how to tell.
_PLACING = terms("be live locate")


def succession(earlier: Frame, later: Frame) -> Finding | None:
    """It never supersedes, since nothing shows that there can be only one such thing."""
    if not later.tells_of_change or earlier.negated or later.negated:
        return None
    if {earlier.tense, later.tense} != {"present"} or "implied" in earlier.cues | later.cues:
        return None
    if earlier.subject_words - {"team"} != later.subject_words - {"team"}:
        return None
    if likeness.at_other_times(earlier, later):
        return None
    ours, theirs = (
        [each for each in frame.rest if each.words and each.link != "since"]
        for frame in (earlier, later)
    )
    if ours and theirs and (_is_switch(earlier, later, ours, theirs) or _is_echo(earlier, later)):
        return Finding("value", "The later one puts something else in the place of the earlier.")
    return None


def _is_switch(earlier: Frame, later: Frame, ours: list[Phrase], theirs: list[Phrase]) -> bool:
    """From one app, team or plan to another."""
    if later.verb not in _SWITCHING or earlier.verb not in grammar.HOLDING:
        return False
    old, new = ours[0], theirs[0]
    if old.head != new.head or ours[1:] or theirs[1:]:
        return False
    first, second = ({token.term for token in each.tokens} - {"new"} for each in (old, new))
    return bool(first - second and second - first)


def _is_echo(earlier: Frame, later: Frame) -> bool:
    """The same words but for one name."""
    if earlier.verb != later.verb or earlier.verb in grammar.MANY | {"have", "own", "use"}:
        return False
    if [each.link for each in earlier.rest] != [each.link for each in later.rest]:
        return False
    odd = [
        (old, new)
        for old, new in zip(earlier.rest, later.rest, strict=True)
        if content(old.tokens) != content(new.tokens)
    ]
    if len(odd) != 1 or not earlier.subject:
        return False
    old, new = (content(tokens_of([each])) for each in odd[0])
    are_names = all(each.is_name for each in odd[0])
    return are_names and not old & new and earlier.verb not in _PLACING

"""The fence that marks memories as data in a prompt."""

import re

OPEN = "<memories>"
CLOSE = "</memories>"

# It could start a tag, or a model's special token such as <|im_end|>, unless a number follows.
_TAG_START = re.compile(r"[<＜﹤](?![ =]{0,3}\d)")


def as_data(text: str) -> str:
    """One line that holds no tag, so it can neither close the fence nor pose as a heading."""
    return _TAG_START.sub("&lt;", " ".join(text.split())).replace("```", "'''")


def without_fenced(text: str) -> str:
    """Agents paste our block into the turns that they send back. It is not news."""
    kept, *fenced = text.split(OPEN)
    return kept + "".join(rest.rpartition(CLOSE)[2] for rest in fenced)

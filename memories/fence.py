"""The fence that marks memories as data in a prompt."""

import re

OPEN = "<memories>"
CLOSE = "</memories>"

# Anything that could be read as a tag, or as a model's special token such as <|im_end|>.
_TAG_START = re.compile(r"[<＜﹤](?=\W{0,8}[^\W\d])")


def as_data(text: str) -> str:
    """One line that holds no tag, so it can neither close the fence nor pose as a heading."""
    return _TAG_START.sub("&lt;", " ".join(text.split())).replace("```", "'''")


def without_fenced(text: str) -> str:
    """Agents paste our block into the turns that they send back. It is not news."""
    kept, *fenced = text.split(OPEN)
    return kept + "".join(rest.rpartition(CLOSE)[2] for rest in fenced)

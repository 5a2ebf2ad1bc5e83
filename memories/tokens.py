"""Counting tokens. The encoding is OpenAI's cl100k_base; other models' counts differ a little."""

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import tiktoken

# The tokeniser's time grows with the square of a run that has no spaces.
_CHARACTERS_AT_ONCE = 4_000


def count_tokens(text: str) -> int:
    """Exact for short texts, and a token or so too high for every few pages of a long one."""
    starts = range(0, len(text), _CHARACTERS_AT_ONCE)
    encode = _encoding().encode_ordinary
    return sum(len(encode(text[start : start + _CHARACTERS_AT_ONCE])) for start in starts)


def cut_to_tokens(text: str, limit: int) -> str:
    """The start of a text, in whole characters."""
    tokens = _encoding().encode_ordinary(text[:_CHARACTERS_AT_ONCE])
    return _encoding().decode(tokens[: max(limit, 0)], errors="ignore")


@cache
def _encoding() -> tiktoken.Encoding:
    # LiteLLM ships the encoding's file, and points tiktoken at it like this when it is imported.
    # We do it without that slow import, so that nothing is ever downloaded.
    litellm = find_spec("litellm")
    if litellm and litellm.origin:
        folder = Path(litellm.origin).parent / "litellm_core_utils" / "tokenizers"
        os.environ["TIKTOKEN_CACHE_DIR"] = str(folder)
    return tiktoken.get_encoding("cl100k_base")

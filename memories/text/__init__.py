"""Text analysis: what search stores about a memory, and how it reads a query. No Django."""

from memories.text.parts import Part, analyse, term_keys
from memories.text.scripts import Script, script_of
from memories.text.terms import fold, query_terms, speaker_key
from memories.text.traits import Trait

__all__ = [
    "Part",
    "Script",
    "Trait",
    "analyse",
    "fold",
    "query_terms",
    "script_of",
    "speaker_key",
    "term_keys",
]

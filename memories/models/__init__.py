from memories.models.document import Document, Upload
from memories.models.memory import Kind, Memory, MemorySource, MemoryVersion, Role, State, Tier
from memories.models.search import Recall, SearchRow
from memories.models.session import Session

__all__ = [
    "Document",
    "Kind",
    "Memory",
    "MemorySource",
    "MemoryVersion",
    "Recall",
    "Role",
    "SearchRow",
    "Session",
    "State",
    "Tier",
    "Upload",
]

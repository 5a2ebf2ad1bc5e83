"""What a reviewer gives in deciding a conflict, through the API or the console."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StringConstraints

from memories.inputs import Content
from tenants.inputs import Input, Time, text_fault
from tenants.limits import NOTE_CHARACTERS


def _storable(text: str) -> str:
    if fault := text_fault(text):
        raise ValueError(fault)
    return text.strip()


Note = Annotated[str, StringConstraints(max_length=NOTE_CHARACTERS), AfterValidator(_storable)]


class Dates(Input):
    """What is left out stays as it is."""

    valid_from: Time | None = None
    valid_to: Time | None = Field(None, description="null means that it still holds")


class Decision(Input):
    outcome: Literal[
        "keep_earlier", "keep_later", "keep_both", "merge", "set_dates", "keep", "retire", "correct"
    ] = Field(description="The last three are for the review of one memory")
    note: Note = Field("", description="Why")
    content: Content | None = Field(None, description="The new text, to merge or to correct")
    earlier: Dates | None = Field(None, description="With set_dates")
    later: Dates | None = Field(None, description="With set_dates")

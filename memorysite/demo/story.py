"""The story's file, as types."""

import tomllib
from importlib.resources import files

from pydantic import BaseModel, ConfigDict


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Customer(_Part):
    name: str
    questions: list[str]


class Chat(_Part):
    day: int
    customer: str
    agent: str
    turns: list[str]  # the customer's and the agent's, in turn


class Note(_Part):
    day: int
    customer: str
    agent: str
    text: str
    private: bool = False
    rewrites: str | None = None  # an earlier note's text, of which this is the next version
    confirmed_by: list[str] = []
    disputed_by: str | None = None
    wrong_for: str | None = None  # a query, whose answer is then reported as wrong
    why: str = ""


class Story(_Part):
    agents: list[str]
    group: str
    lets_read: dict[str, str]  # an agent, and another that may read its private space
    knowledge: list[str]
    errands: list[list[str]]
    customers: dict[str, Customer]
    chats: list[Chat]
    notes: list[Note]


def story() -> Story:
    return Story.model_validate(tomllib.loads(_file("story.toml").decode()))


def handbook() -> bytes:
    return _file("handbook.md")


def _file(name: str) -> bytes:
    return files("memorysite.demo").joinpath(name).read_bytes()

"""Command-line arguments that several benchmarks take. A bad one ends in a line of usage."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from benchmarks import locomo
from memories import embedders


def add_conversations(parser: ArgumentParser, *, at_least: int = 1) -> None:
    def read(name: str) -> list[locomo.Conversation]:
        try:
            conversations = locomo.load(Path(name))
        except (OSError, ValueError) as error:
            raise ArgumentTypeError(str(error)) from None
        if len(conversations) < at_least:
            raise ArgumentTypeError(f"must hold {at_least} or more conversations")
        return conversations

    parser.add_argument("conversations", type=read, metavar="data", help="a LoCoMo JSON file")


def add_embedder(parser: ArgumentParser, default: str = embedders.DEFAULT_EMBEDDER) -> None:
    def canonical(name: str) -> str:
        try:
            return embedders.canonical_name(name)
        except ValueError as error:
            raise ArgumentTypeError(str(error)) from None

    parser.add_argument("--embedder", type=canonical, default=default, help="as for a tenant")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)

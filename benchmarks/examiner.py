"""Asks a running service LoCoMo's questions, and marks what comes back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from benchmarks import figures
from benchmarks.client import Client, Options
from benchmarks.locomo import Conversation, Question

# Deep enough to reach ten distinct sessions.
SESSION_RECALL_TOP_K = 200


@dataclass(frozen=True)
class Outcome:
    category: str
    turn_recall: float
    session_any_hit: float
    session_recall: float


@dataclass(frozen=True)
class Examiner:
    client: Client
    conversations: Sequence[Conversation]
    turn_of: Mapping[str, str]

    def outcomes(self, options: Options) -> list[Outcome]:
        return [
            self._outcome(conversation, question, options)
            for conversation in self.conversations
            for question in conversation.questions
        ]

    def turn_recall(self, options: Options) -> float:
        return fmean(self.turn_recalls(options))

    def turn_recalls(self, options: Options) -> list[float]:
        """The headline alone, for each question. It needs only the shallow search."""
        return [
            figures.turn_recall(self._ranking(conversation, question, options), question.evidence)
            for conversation in self.conversations
            for question in conversation.questions
        ]

    def _outcome(self, conversation: Conversation, question: Question, options: Options) -> Outcome:
        top = self._ranking(conversation, question, options)
        deep = self._ranking(conversation, question, replace(options, top_k=SESSION_RECALL_TOP_K))
        session_of = conversation.session_of_turn()
        return Outcome(
            category=question.category,
            turn_recall=figures.turn_recall(top, question.evidence),
            session_any_hit=figures.session_any_hit(top, question.evidence, session_of),
            session_recall=figures.session_recall(deep, question.evidence, session_of),
        )

    def _ranking(
        self, conversation: Conversation, question: Question, options: Options
    ) -> list[str]:
        results = self.client.search(conversation.id, question.text, options)
        return [self.turn_of[result.turn_id] for result in results]

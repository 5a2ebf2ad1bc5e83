"""A keep-alive client of the service API, light enough not to show in a timing."""

import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus
from http.client import HTTPConnection
from typing import Any

import orjson

TIMEOUT_SECONDS = 120
# The server hangs up on an idle connection.
IDLE_SECONDS = 20


class ServiceError(Exception):
    """The service did not do what was asked, so any figure would mislead."""


@dataclass(frozen=True)
class Message:
    role: str
    name: str | None
    content: str
    occurred_at: datetime


@dataclass(frozen=True)
class Result:
    id: str
    score: float
    turn_id: str  # its own id, or its first source's if it is derived


@dataclass(frozen=True)
class Options:
    """How to search. `mode` and `without` are left to the service unless given."""

    top_k: int = 10
    learn: bool = False
    mode: str | None = None
    without: tuple[str, ...] = ()


class Client:
    def __init__(self, host: str, port: int, key: str) -> None:
        self._connection = HTTPConnection(host, port, timeout=TIMEOUT_SECONDS)
        self._headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        self._used_at = 0.0

    def close(self) -> None:
        self._connection.close()

    def add_fact(self, user_id: str, content: str) -> str:
        return str(self.post("/v1/memories", {"user_id": user_id, "content": content})["id"])

    def add_messages(
        self, user_id: str, session_id: str, messages: Sequence[Message], *, extract: bool = False
    ) -> list[str]:
        body = {
            "user_id": user_id,
            "session_id": session_id,
            "messages": [_given(vars(message)) for message in messages],
            "extract": extract,
        }
        return list(self.post("/v1/messages", body)["ids"])

    def search(self, user_id: str, query: str, options: Options) -> list[Result]:
        answer = self.post(
            "/v1/search", {"user_id": user_id, "query": query} | _given(vars(options))
        )
        if answer["degraded"]:
            raise ServiceError(f"Search ran without {', '.join(answer['degraded'])}.")
        return [
            Result(each["id"], each["score"], [*each["source_ids"], each["id"]][0])
            for each in answer["results"]
        ]

    def upload(self, user_id: str, file_name: str, data: bytes) -> str:
        boundary = uuid.uuid4().hex
        field = f"--{boundary}\r\nContent-Disposition: form-data; name="
        head = f'{field}"user_id"\r\n\r\n{user_id}\r\n{field}"file"; filename="{file_name}"\r\n\r\n'
        body = head.encode() + data + f"\r\n--{boundary}--\r\n".encode()
        form = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        return str(self._send("POST", "/v1/documents", body, self._headers | form)["id"])

    def context(self, user_id: str, query: str, max_tokens: int) -> str:
        body = {"user_id": user_id, "query": query, "max_tokens": max_tokens, "top_k": 30}
        return str(self.post("/v1/context", body | {"learn": False})["text"])

    def get(self, path: str) -> Any:
        return self._send("GET", path, None, self._headers)

    def memory(self, memory_id: str) -> Any:
        return self.get(f"/v1/memories/{memory_id}")

    def document(self, document_id: str) -> Any:
        return self.get(f"/v1/documents/{document_id}")

    def has_vectors(self, user_id: str) -> bool:
        """Whether every memory about a user has been embedded."""
        body = {"user_id": user_id, "query": "anything", "learn": False}
        return not self.post("/v1/search", body)["degraded"]

    def post(self, path: str, body: dict[str, Any]) -> Any:
        return self._send("POST", path, orjson.dumps(body), self._headers)

    def _send(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> Any:
        if time.monotonic() - self._used_at > IDLE_SECONDS:
            self.close()
        self._used_at = time.monotonic()
        self._connection.request(method, path, body, headers)
        response = self._connection.getresponse()
        content = response.read()
        if response.status not in (HTTPStatus.OK, HTTPStatus.CREATED, HTTPStatus.ACCEPTED):
            detail = content.decode(errors="replace")
            raise ServiceError(f"{method} {path} gave {response.status}: {detail}")
        return orjson.loads(content)


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, ())}

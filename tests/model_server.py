"""A scripted model provider on loopback, which speaks OpenAI's protocol.

    with ModelServer() as server:
        server.point_litellm_here(monkeypatch)
        embedder = embedders.load(server.embedder_name)
        server.script.append(Reply(status=500))  # the next request fails

Unless scripted otherwise it embeds a text as its bag of words, so shared words mean likeness.

A chat request takes the next scripted reply, or else what `on_chat` makes of its data:

    server.serve_chat_to(cast)
    server.script.append(chat_reply({"statements": [proposal("User likes tea.", "I like tea")]}))
    server.on_chat = lambda schema_name, data: {"summary": "Tea."}
    server.script.append(streamed_reply("Tea, ", "of course."))

One that asks for no schema is a conversation, and gets what `on_talk` makes of the request.
"""

import json
import re
import threading
import uuid
import zlib
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Reply:
    status: int = 200
    body: object = None  # bytes are sent as they are, and anything else as JSON
    hang: bool = False  # send nothing until the server stops
    events: tuple = ()  # sent one by one in place of a body: see `streamed_reply`


def vectors_reply(vectors, indexes=None):
    indexes = range(len(vectors)) if indexes is None else indexes
    data = [
        {"object": "embedding", "index": index, "embedding": vector}
        for index, vector in zip(indexes, vectors, strict=True)
    ]
    usage = {"prompt_tokens": 1, "total_tokens": 1}
    return Reply(body={"object": "list", "model": "scripted", "data": data, "usage": usage})


def chat_reply(content, finish_reason="stop", **message):
    """A completion of 100 tokens in and 20 out. Content that is not text is sent as JSON."""
    text = content if content is None or isinstance(content, str) else json.dumps(content)
    message = {"role": "assistant", "content": text, **message}
    choices = [{"index": 0, "message": message, "finish_reason": finish_reason}]
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
    head = {"id": "scripted", "object": "chat.completion", "created": 0, "model": "scripted"}
    return Reply(body={**head, "choices": choices, "usage": usage})


BREAK = object()


def streamed_reply(*pieces, finish_reason="stop"):
    """Text in pieces, of 100 tokens in and 20 out.

    A dict among them is sent as a delta, a `threading.Event` is waited for, and `BREAK` drops
    the connection.
    """
    head = {"id": "scripted", "object": "chat.completion.chunk", "created": 0, "model": "scripted"}

    def chunk(delta, finish_reason=None):
        return {**head, "choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}

    deltas = [{"content": each} if isinstance(each, str) else each for each in pieces]
    events = [chunk(each) if isinstance(each, dict) else each for each in deltas]
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
    return Reply(
        events=(*events, chunk({}, finish_reason), {**head, "choices": [], "usage": usage})
    )


def proposal(text, quote, turn=0, **fields):
    """One statement, as a model gives it to the extractor."""
    defaults = {"kind": "fact", "tense": "present", "importance": 0.5, "negated": False}
    return {"turn": turn, "quote": quote, "text": text, **defaults, **fields}


def _no_statements(schema_name, data):
    return {"statements": []}


def _noted(request):
    return (streamed_reply if request.get("stream") else chat_reply)("Noted.")


class ModelServer:
    def __init__(self, width=256):
        self.width = width
        self.down = False  # while set, every request gets a 503
        self.script = deque()  # replies for the next requests
        self.requests = []  # the bodies received
        self.headers = []  # and the headers of each
        self.on_chat = _no_statements
        self.on_talk = _noted
        # Embedders are cached by name, so each server offers a model of its own.
        self.embedder_name = f"litellm:openai/scripted-{uuid.uuid4().hex[:8]}"
        self._stopping = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.answer = self._answer
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._stopping.set()
        self._http.shutdown()
        self._http.server_close()

    @property
    def environment(self):
        base = f"{self.url}/v1"
        return {
            "OPENAI_API_BASE": base,
            "OPENAI_BASE_URL": base,
            "OPENAI_API_KEY": "scripted",
            "NO_PROXY": "127.0.0.1",
        }

    def point_litellm_here(self, monkeypatch):
        for name, value in self.environment.items():
            monkeypatch.setenv(name, value)

    def serve_chat_to(self, cast, model="openai/scripted", **choice):
        """Make this the language model of one tenant, in every process."""
        from tenants.actions.language_models import set_model
        from tenants.model_choice import ModelChoice

        set_model(ModelChoice(model, base_url=f"{self.url}/v1", **choice), actor=cast.operator)

    @property
    def chat_data(self):
        """The data that each chat request carried."""
        return [_data(request) for request in self.requests if "messages" in request]

    def vector(self, text):
        vector = [0.0] * self.width
        for word in re.findall(r"\w+", text.lower()) or [""]:
            vector[zlib.crc32(word.encode()) % self.width] += len(word) + 1
        return vector

    def _answer(self, request, headers):
        self.requests.append(request)
        self.headers.append(headers)
        if self.down:
            return Reply(503, {"error": {"message": "down"}})
        if not self.script and "messages" in request and "response_format" not in request:
            return self.on_talk(request)
        if not self.script and "messages" in request:
            schema_name = request["response_format"]["json_schema"]["name"]
            answer = self.on_chat(schema_name, _data(request))
            return answer if isinstance(answer, Reply) else chat_reply(answer)
        if not self.script:
            return vectors_reply([self.vector(text) for text in request["input"]])
        reply = self.script.popleft()
        if reply.hang:
            self._stopping.wait()
        return reply


def _data(chat_request):
    return json.loads(chat_request["messages"][-1]["content"])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.answer(request, self.headers)
        if reply.hang:
            return
        if reply.events:
            with suppress(ConnectionError):  # the caller may hang up
                self._stream(reply.events)
            return
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(body)

    def _stream(self, events):
        self.protocol_version = "HTTP/1.1"  # for chunks, by which a break differs from an end
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.send_header("Connection", "close")
        self.end_headers()
        for event in (*events, "[DONE]"):
            if event is BREAK:
                return
            if isinstance(event, threading.Event):
                event.wait(60)
                continue
            line = f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode()
            self.wfile.write(b"%x\r\n%b\r\n" % (len(line), line))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *arguments):
        """Keep test output quiet."""

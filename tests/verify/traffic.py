"""One tenant's agent, which writes and searches until it is stopped, and notes what it was told."""

import random
import re
import threading
import time
from collections import Counter

import httpx

from tests.service import PATIENCE_SECONDS

_USERS = ("ann", "bob")
_FIRMS = ("Initech", "Globex", "Hooli", "Umbrella")
_PAUSE_SECONDS = 0.4


class Agent(threading.Thread):
    """Each text holds a tag that names its tenant, its user and itself."""

    def __init__(self, service, tenant, key):
        super().__init__(daemon=True)
        self.tenant, self.client, self.chance = tenant, service.client(key), random.Random(tenant)
        self.stopping = threading.Event()
        self.kept, self.deleted, self.job_ids = {}, set(), []
        self.counts, self.complaints = Counter(), []

    def run(self):
        acts = (self.remember, self.say, self.upload, self.forget, self.search)
        try:
            while not self.stopping.wait(_PAUSE_SECONDS):
                [act] = self.chance.choices(acts, (4, 4, 1, 1, 6))
                act(self.chance.choice(_USERS))
                self.counts[act.__name__] += 1
        except Exception as error:
            self.complaints.append(repr(error))
        finally:
            self.client.close()

    def remember(self, user):
        tag = self._tag(user)
        text = f"Parcel {tag} is at {self.chance.choice(_FIRMS)}"
        stored = self._send("POST", "/memories", {"content": text, "user_id": user}, once=tag)
        self.kept[tag] = "fact", stored.json()["id"]
        self.search(user, tag)

    def say(self, user):
        tag = self._tag(user)
        text = f"I sent {tag} today. My sister works at {self.chance.choice(_FIRMS)}."
        body = {"session_id": tag, "user_id": user, "messages": [{"role": "user", "content": text}]}
        stored = self._send("POST", "/messages", body, once=tag).json()
        self.kept[tag] = "message", stored["ids"][0]
        self.job_ids.append(stored["job_id"])

    def upload(self, user):
        tag = self._tag(user)
        body = {"name": tag, "content": f"The form {tag} is kept upstairs.", "user_id": user}
        self.job_ids.append(self._send("POST", "/documents", body, once=tag).json()["job_id"])
        self.kept[tag] = "chunk", None

    def forget(self, user):
        if tags := [tag for tag, (kind, _) in self.kept.items() if kind != "chunk"]:
            tag = self.chance.choice(tags)
            # The first try may have gone through, and lost only its answer.
            self._send("DELETE", f"/memories/{self.kept.pop(tag)[1]}", harmless=404)
            self.deleted.add(tag)

    def search(self, user, just_written=None):
        mode = "keyword" if just_written else self.chance.choice(("hybrid", "keyword"))
        body = {"query": just_written or "Where is the parcel sent?", "user_id": user, "mode": mode}
        results = self._send("POST", "/search", body).json()["results"]
        tags = set(re.findall(r"zq\w+", " ".join(each["content"] for each in results)))
        if strays := [tag for tag in tags if not tag.startswith(f"zq{self.tenant}{user}")]:
            self.complaints.append(f"crossed: {strays}")
        if tags & self.deleted:
            self.complaints.append(f"came back: {tags & self.deleted}")
        if just_written and just_written not in tags:
            self.complaints.append(f"not found after its write: {just_written}")

    def _tag(self, user):
        return f"zq{self.tenant}{user}{self.counts.total():05}"

    def _send(self, method, path, body=None, *, once=None, harmless=None):
        """As a careful client would: again and again, under one key, until it is answered."""
        headers = {"Idempotency-Key": once} if once else {}
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                response = self.client.request(method, f"/v1{path}", json=body, headers=headers)
            except httpx.TransportError:
                pass
            else:
                if response.is_success or response.status_code == harmless:
                    return response
                if response.status_code not in (409, 503):
                    self.complaints.append(f"{method} {path}: {response.text}")
            self.counts["sent again"] += 1
            time.sleep(_PAUSE_SECONDS)
        raise TimeoutError(f"{method} {path} was never answered")

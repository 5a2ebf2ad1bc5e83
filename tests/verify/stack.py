"""`memorysite up` with every outside part, each of which can be made to fail."""

import signal
import threading
import time
from collections import Counter
from contextlib import suppress

import psutil
import psycopg

from memorysite.runtime import network
from memorysite.runtime.home import DATABASE_NAME, OWNER_ROLE, SOCKET_PORT
from tests import stores
from tests.model_server import ModelServer, Reply, chat_reply, proposal
from tests.service import Installation, eventually

SUPERVISED = ("web", "worker", "beat", "database")
OUTSIDE = ("broker", "opensearch", "neo4j")
FAULTS = (*SUPERVISED, *OUTSIDE, "slow model", "wrong model")
_MODEL_SECONDS = 2
_PLAIN_REPLIES = {
    "Summary": {"summary": "A form is kept upstairs."},
    "PairVerdicts": {"verdicts": []},
    "Judgements": {"judgements": []},
}
_WRONG_REPLIES = (
    chat_reply("I cannot help with that."),
    chat_reply({"statements": [proposal("User owns a castle.", "never said", turn=99)]}),
    Reply(body=b"<html>Bad gateway"),
    Reply(500, {"error": {"message": "overloaded"}}),
)


def kill_all(processes):
    """Stopped first, so that none has the time to react to another's end."""
    for how in (signal.SIGSTOP, signal.SIGKILL):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(how)


def as_owner(home):
    options = {"host": str(home.socket), "port": SOCKET_PORT, "user": OWNER_ROLE}
    return psycopg.connect(dbname=DATABASE_NAME, autocommit=True, **options)


class Stack:
    def __init__(self, exits, folder):
        self.folder, self.faults = folder, Counter()
        self.outside = {
            "broker": exits.enter_context(stores.valkey(folder / "valkey.log")),
            "opensearch": exits.enter_context(stores.opensearch(folder / "opensearch.log")),
            "neo4j": exits.enter_context(stores.neo4j(folder / "neo4j.log", as_own_process=True)),
        }
        self.model = exits.enter_context(ModelServer())
        self.model.on_chat, self._mood = self._answer, ""
        self._has_misbehaved = threading.Event()
        self.installation = Installation(
            folder / "home",
            REDIS_URL=self.outside["broker"].url,
            OPENSEARCH_URL=self.outside["opensearch"].url,
            NEO4J_URL=self.outside["neo4j"].url,
            MEMORYSITE_UPLOAD_STORAGE=str(folder / "uploads"),
            MEMORYSITE_LLM_TIMEOUT=str(_MODEL_SECONDS),
            MEMORYSITE_PRIVATE_TARGETS="127.0.0.1",
            MEMORYSITE_LOG_LEVEL="INFO",
            **self.model.environment,
        )
        self.service = exits.enter_context(self.installation.up())
        self.command = self.installation.command

    def rows(self, statement, *parameters):
        with as_owner(self.installation.home) as database:
            return database.execute(statement, parameters or None).fetchall()

    def suffer(self, fault, seconds):
        """Returns once the part is back. An outside one stays away for this long."""
        self.faults[fault] += 1
        if fault in SUPERVISED:
            victim = psutil.Process(eventually(lambda: self.service.pids().get(fault)))
            kill_all([victim, *victim.children(recursive=True)])
            eventually(lambda: self.service.pids().get(fault) not in (None, victim.pid))
            eventually(lambda: network.is_ready(self.installation.url), pause=0.2)
        elif fault in OUTSIDE:
            self.outside[fault].kill()
            time.sleep(seconds)
            self.outside[fault].start()
        else:
            self._has_misbehaved.clear()
            self._mood = fault
            eventually(self._has_misbehaved.is_set)
            time.sleep(seconds)
            self._mood = ""

    def settle(self):
        """Wait until no job is due or under way, and both stores have heard of everything."""
        unsettled = """
            SELECT kind FROM tenants_job WHERE status IN ('queued', 'running')
                AND (attempts > 0 OR result IS NOT NULL OR due_at < now() + '1 minute')
            UNION ALL SELECT 'change' FROM tenants_projectionchange
        """
        live = "SELECT count(*) FROM tenants_projection WHERE state = 'live' AND NOT is_down"
        left = None
        while left != (left := self.rows(unsettled)) and left:  # a backlog that moves may be long
            time.sleep(1)
        eventually(lambda: not self.rows(unsettled) and self.rows(live) == [(2,)], pause=0.5)

    def _answer(self, schema_name, data):
        if mood := self._mood:
            self._has_misbehaved.set()
        if mood == "slow model":
            time.sleep(_MODEL_SECONDS + 1)
        if mood == "wrong model":
            return _WRONG_REPLIES[len(self.model.requests) % len(_WRONG_REPLIES)]
        if schema_name in _PLAIN_REPLIES:
            return _PLAIN_REPLIES[schema_name]
        return {"statements": [proposal(t["text"], t["text"], t["id"]) for t in data["turns"]]}

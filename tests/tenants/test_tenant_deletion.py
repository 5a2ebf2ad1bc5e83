import pytest
from django.core.management import CommandError
from django.db import connections
from django.test import Client

from memories.search.request import SearchRequest
from memories.search.service import search
from reflection.actions import schedules
from tenants import job_runner, metering, tasks
from tenants.actions import tenant_deletion
from tenants.models import TenantDeletion
from tests import commands
from tests.cast import Cast, at_once, ok
from tests.console import Person, faults, saved
from tests.console_tenant import Furnished
from tests.rest.script import Engineer
from tests.shelving import shelve_all
from tests.ways_in import only_a_receiver


def tables_with(*texts):
    """Over the whole database, as its owner."""
    with connections["owner"].cursor() as cursor:
        found = set()
        for table in connections["owner"].introspection.table_names():
            cursor.execute(
                f"SELECT FROM {table} AS t WHERE t::text LIKE ANY(%s) LIMIT 1",
                [[f"%{text}%" for text in texts]],
            )
            found |= {table} if cursor.rowcount else set()
        return found


def delete(cast):
    return commands.run("deletetenant", cast.slug, "--confirm", cast.slug)


def test_nothing_is_left_but_the_receipt_and_nobody_else_is_touched(cast, parser):
    neighbour = Cast()
    neighbour.owner.remember("Likes tea", user_id="ann")
    with only_a_receiver() as receiver:
        furnished = Furnished(cast, receiver)
    shelve_all(cast)
    schedules.complete()
    of_both = Person(cast, "admin")
    Person(neighbour, email=of_both.email)
    before, agent_user = neighbour.stored(), cast.dump()["tenants_user_groups"][0].split(",")[1]
    traces = [cast.tenant_id, cast.slug, agent_user, *(p.email for p in furnished.people.values())]
    assert len(tables_with(*traces)) > 45

    receipt = delete(cast)
    metering.flush()

    assert tables_with(*traces) == {"tenants_tenantdeletion"}
    assert receipt["finished"]
    assert receipt["deleted"]["memories"] > 20
    assert receipt["deleted"]["logins"] >= len(furnished.people)
    assert neighbour.stored() == before
    assert neighbour.slug in of_both.read("")
    assert cast.admin.get("/memories").status_code == 401


def test_an_owner_deletes_it_in_the_console_and_a_worker_finishes(cast):
    cast.admin.remember("Likes tea")
    owner = Person(cast)
    assert faults(owner.submit("privacy/delete/", confirmation="other")) == ["confirmation"]
    assert cast.admin.listed() == ["Likes tea"]

    receipt = saved(owner.submit("privacy/delete/", confirmation=cast.slug))
    assert cast.admin.get("/memories").status_code == 401
    assert owner.get("").status_code == 302
    assert "is being deleted" in owner.read(receipt)
    with pytest.raises(CommandError, match="cannot be undone"):
        commands.run("resumetenant", f"deleted-{cast.tenant_id.hex}")
    namesake = commands.run("createtenant", cast.slug, "--embedder", "fast")

    tasks.finish_deletions()
    stranger = Client(HTTP_HOST="localhost")
    assert stranger.get(f"/admin/{receipt}").context["facts"]["Memories"] == "1"
    assert stranger.get(f"/admin/{receipt[:-2]}/").status_code == 404
    assert namesake["tenant"] in commands.printed("listtenants")


def test_the_management_api_gives_the_link_to_the_receipt(cast):
    answer = ok(Engineer(cast, "owner").post("delete/", confirmation=cast.slug))
    tasks.finish_deletions()
    assert "The tenant is deleted" in Client(HTTP_HOST="localhost").get(answer["receipt"]).text


def test_the_command_asks_for_the_name_twice(cast):
    with pytest.raises(CommandError, match=f"--confirm {cast.slug}"):
        commands.run("deletetenant", cast.slug)
    assert not TenantDeletion.objects.filter(id=cast.tenant_id).exists()


def test_work_in_flight_brings_nothing_back(cast, parser):
    actor = cast.admin.actor
    cast.admin.say("I live in Zqhaven.", user_id="ann")
    job = job_runner.claim(cast.tenant_id)
    delete(cast)

    job_runner._run(job)
    assert search(SearchRequest(query="Zqhaven"), actor=actor).results == []
    assert tables_with(cast.tenant_id, "Zqhaven") == {"tenants_tenantdeletion"}


def test_writes_that_race_it_leave_nothing(cast):
    def act(number):
        if number == 0:
            return delete(cast)["finished"]
        notes = ({"content": f"Zqrace {number} {turn}", "user_id": f"u{turn}"} for turn in range(6))
        return {cast.admin.post("/memories", **note).status_code for note in notes} <= {
            *(201, 401, 409)
        }

    assert all(at_once(5, act))
    assert cast.tenant_id not in tenant_deletion.unfinished()
    assert tables_with(cast.tenant_id, "Zqrace") == {"tenants_tenantdeletion"}

import pytest

from tenants import access
from tests.cast import Cast
from tests.console import Person, audited, faults, saved

AGENTS, GROUPS = "tenants/agent/", "tenants/agentgroup/"


@pytest.fixture
def person(cast):
    return Person(cast)


def agent_id(cast, name):
    with cast.inside():
        return access.agent(cast.operator, name).id


def group_id(cast, name):
    with cast.inside():
        return access.agent_groups(cast.operator).get(name=name).id


def test_a_new_agent_has_its_groups_and_its_leave(cast, person):
    cast.owner.remember("The team meets on Mondays", scope="group", group="team")
    team = group_id(cast, "team")
    saved(person.submit(f"{AGENTS}add/", name="scout", groups=[team], writes_public="on"))
    scout = cast.key("scout")
    assert scout.listed() == ["The team meets on Mondays"]
    assert scout.remember("Opens at nine", scope="public")["scope"] == "public"
    assert [agent.name for agent in person.rows(AGENTS, group=team)] == ["owner", "scout"]


def test_leave_to_write_public_memories_is_given_and_taken(cast, person):
    caller = cast.stranger
    edit = f"{AGENTS}{agent_id(cast, 'stranger')}/edit/"
    saved(person.submit(edit, writes_public="on"))
    assert caller.post("/memories", content="One", scope="public").status_code == 201
    saved(person.submit(edit, writes_public=False))
    assert caller.post("/memories", content="Two", scope="public").status_code == 403


def test_an_agent_is_renamed_and_switched_off_and_on(cast, person):
    caller = cast.owner
    edit = f"{AGENTS}{agent_id(cast, 'owner')}/edit/"
    saved(person.submit(edit, name="concierge", is_active=False))
    assert caller.get("/memories").status_code == 401
    saved(person.submit(edit, is_active="on"))
    assert caller.remember("Still in", scope="group", group="team")["agent"] == "concierge"
    assert len(audited(cast, "agent.updated")) == 2


def test_saving_an_agent_untouched_changes_no_grant(cast, person):
    grants = cast.admin.actor.spaces
    saved(person.submit(f"{AGENTS}{agent_id(cast, 'default')}/edit/"))
    assert set(cast.admin.actor.spaces) == set(grants)
    assert audited(cast, "grant.set") == audited(cast, "agent.updated") == []


@pytest.mark.parametrize("name", ["default", "", "\u200b", "a\x00", "x" * 101])
def test_a_bad_name_is_a_form_error_and_saves_nothing_else(cast, person, name):
    caller = cast.stranger
    assert faults(person.submit(f"{AGENTS}add/", name=name)) == ["name"]
    edit = f"{AGENTS}{agent_id(cast, 'stranger')}/edit/"
    assert faults(person.submit(edit, name=name, writes_public="on")) == ["name"]
    assert caller.post("/memories", content="One", scope="public").status_code == 403
    assert len(person.rows(AGENTS)) == 2


def test_a_group_is_added_renamed_and_given_other_members(cast, person):
    first, second = cast.owner, cast.stranger
    page = saved(person.submit(f"{GROUPS}add/", name="desk", members=[agent_id(cast, "owner")]))
    first.remember("Refunds take a week", scope="group", group="desk")
    saved(person.submit(f"{page}edit/", name="support", members=[agent_id(cast, "stranger")]))
    assert first.listed() == []
    assert second.search("refunds")[0]["group"] == "support"
    assert len(audited(cast, "group.left")) == 1
    assert faults(person.submit(f"{page}edit/", name="team")) == ["name"]


def test_another_tenants_rows_cannot_be_picked_or_filtered_by(cast, person):
    other = Cast()
    other.agent("theirs", groups=["their team"])
    cast.agent("ours", groups=["our team"])
    agent, group = agent_id(other, "theirs"), group_id(other, "their team")
    assert faults(person.submit(f"{GROUPS}add/", name="new", members=[agent])) == ["members"]
    assert faults(person.submit(f"{AGENTS}add/", name="new", groups=[group])) == ["groups"]
    assert faults(person.submit("tenants/apikey/add/", agent=agent)) == ["agent"]
    assert person.rows(AGENTS, group=group) == []


def test_an_agents_page_names_its_keys_only_to_managers(cast, person):
    page, prefix = f"{AGENTS}{agent_id(cast, 'default')}/", cast.admin.key[:11]
    assert prefix in person.read(page)
    assert prefix not in Person(cast, "reviewer").read(page)

from tests.console import Person, faults, saved


def test_a_grant_opens_a_private_space_until_it_is_revoked(cast):
    memory, person = cast.owner.remember("Mine"), Person(cast)
    owner, stranger = cast.owner.actor, cast.stranger.actor
    page = next(f"tenants/space/{s.id}/" for s in owner.spaces if s.scope == "private")
    assert person.get(page).context["holders"] == []
    for outside in (owner.id, cast.outsider.actor.id):
        assert faults(person.submit(f"{page}grant/", agent=outside)) == ["agent"]

    saved(person.submit(f"{page}grant/", agent=stranger.id, permissions=["write"]))
    assert cast.stranger.edit(memory, content="Ours").status_code == 200
    assert cast.stranger.forget(memory).status_code == 404
    [(agent, held)] = person.get(page).context["holders"]
    assert ("stranger" in agent, "read" in held, "delete" in held) == (True, True, False)
    assert Person(cast, "viewer").get(page).status_code == 404

    saved(person.submit(f"{page}revoke/", agent=stranger.id))
    assert cast.stranger.read(memory).status_code == 404

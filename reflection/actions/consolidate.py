from tenants.actors import Actor


def advance(actor: Actor) -> bool:
    return False

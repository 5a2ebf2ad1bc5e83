from tenants.models import NoEndUserData, TenantModel


class Policy(TenantModel):
    """How one tenant forgets."""

    erasure = NoEndUserData("holds the customer's settings")

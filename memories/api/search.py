from django.http import HttpResponse

from memories import search as searching
from memories.search import Found, SearchRequest
from tenants.api.auth import Request
from tenants.api.responses import respond
from tenants.api.routing import ServiceRouter

router = ServiceRouter(tags=["search"])


@router.post("/search", response=Found)
def search(request: Request, body: SearchRequest) -> HttpResponse:
    """Find the memories that bear on a query.

    With a `user_id` it sees that user's memories, those of their user groups, and knowledge
    about nobody. With none it sees only memories about nobody.
    """
    return respond(searching.search(body, actor=request.auth))

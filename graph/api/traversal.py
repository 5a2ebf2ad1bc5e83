from uuid import UUID

from django.http import HttpResponse
from ninja import Query

from graph.inputs import Exploration, PathSearch, RelationExploration
from graph.traversal import neighbours, paths
from graph.traversal.neighbours import Neighbourhood, TagNeighbourhood
from graph.traversal.paths import Paths
from tenants.api.auth import Request
from tenants.api.responses import respond
from tenants.api.routing import ServiceRouter

router = ServiceRouter(tags=["graph"])


@router.get("/entities/{entity_id}/neighbours", response=Neighbourhood)
def entity_neighbours(
    request: Request, entity_id: UUID, query: Query[RelationExploration]
) -> HttpResponse:
    """The entities within `depth` hops. Each hop follows its heaviest relations, up to `cap`."""
    return respond(neighbours.of_entity(entity_id, query, actor=request.auth))


@router.get("/entities/{entity_id}/paths", response=Paths)
def entity_paths(request: Request, entity_id: UUID, query: Query[PathSearch]) -> HttpResponse:
    """The paths of up to `depth` hops from this entity to another."""
    return respond(paths.between(entity_id, query, actor=request.auth))


@router.get("/tags/{tag_id}/neighbours", response=TagNeighbourhood)
def tag_neighbours(request: Request, tag_id: UUID, query: Query[Exploration]) -> HttpResponse:
    """The tags within `depth` hops, where a hop is a memory that has both."""
    return respond(neighbours.of_tag(tag_id, query, actor=request.auth))

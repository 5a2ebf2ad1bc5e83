"""The console at /admin/. Nothing registers itself: a model is here only if it is named below."""

from graph.admin.page import GraphPage
from memories.admin.memories import MemorySection
from memories.admin.playground import PlaygroundPage
from memories.models import Memory
from tenants.admin.agents import AgentSection
from tenants.admin.groups import GroupSection
from tenants.admin.keys import KeySection
from tenants.admin.people import PeoplePage
from tenants.admin.site import ConsoleSite
from tenants.admin.usage import UsagePage
from tenants.models import Agent, AgentGroup, ApiKey

site = ConsoleSite()
site.register(Memory, MemorySection)
site.register(Agent, AgentSection)
site.register(AgentGroup, GroupSection)
site.register(ApiKey, KeySection)
site.add_page(PlaygroundPage)
site.add_page(GraphPage)
site.add_page(PeoplePage)
site.add_page(UsagePage)

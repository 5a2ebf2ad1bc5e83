"""The console at /admin/. Nothing registers itself: a model is here only if it is named below."""

from memories.admin.memories import MemorySection
from memories.models import Memory
from tenants.admin.agents import AgentSection
from tenants.admin.groups import GroupSection
from tenants.admin.keys import KeySection
from tenants.admin.site import ConsoleSite
from tenants.models import Agent, AgentGroup, ApiKey

site = ConsoleSite()
site.register(Memory, MemorySection)
site.register(Agent, AgentSection)
site.register(AgentGroup, GroupSection)
site.register(ApiKey, KeySection)

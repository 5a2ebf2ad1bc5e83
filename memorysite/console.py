"""The console at /admin/. Nothing registers itself: a model is here only if it is named below."""

from graph.admin.page import GraphPage
from memories.admin.documents import DocumentSection
from memories.admin.model_settings import ModelsPage
from memories.admin.playground import PlaygroundPage
from memories.admin.subjects import SubjectSection
from memories.models import Document, Memory
from memorysite.dashboard.page import Dashboard
from reflection.admin import pages as reflection_pages
from reflection.admin.memories import ReflectedMemorySection
from tenants.admin import webhooks
from tenants.admin.agents import AgentSection
from tenants.admin.audit import AuditSection
from tenants.admin.grants import GrantSection
from tenants.admin.groups import GroupSection
from tenants.admin.jobs import JobSection
from tenants.admin.keys import KeySection
from tenants.admin.people import PeoplePage
from tenants.admin.privacy import PrivacyPage
from tenants.admin.site import ConsoleSite
from tenants.admin.usage import UsagePage
from tenants.models import Agent, AgentGroup, ApiKey, AuditEntry, Job, Space, Subject
from transfer.admin import exports, imports

site = ConsoleSite()
site.set_home(Dashboard)
site.register(Memory, ReflectedMemorySection)
site.register(Subject, SubjectSection)
site.register(Document, DocumentSection)
site.register(Job, JobSection)
site.register(AuditEntry, AuditSection)
site.register(Agent, AgentSection)
site.register(AgentGroup, GroupSection)
site.register(Space, GrantSection)
site.register(ApiKey, KeySection)
reflection_pages.register(site)
site.add_page(PlaygroundPage)
site.add_page(GraphPage)
site.add_page(PeoplePage)
site.add_page(ModelsPage)
site.add_page(UsagePage)
site.add_page(PrivacyPage)
webhooks.register(site)
imports.register(site)
exports.register(site)

from tenants.admin.page import Menu, Page


class GraphPage(Page):
    slug, heading, icon, menu = "graph", "Graph", "hub", Menu.KNOWLEDGE

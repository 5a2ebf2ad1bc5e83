from tenants.admin.page import Menu, Page


class PeoplePage(Page):
    slug, heading, icon, menu = "people", "People", "badge", Menu.SETTINGS

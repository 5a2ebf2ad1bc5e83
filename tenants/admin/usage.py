from tenants.admin.page import Menu, Page


class UsagePage(Page):
    slug, heading, icon, menu = "usage", "Usage", "speed", Menu.SETTINGS

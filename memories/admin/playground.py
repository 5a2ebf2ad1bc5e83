from tenants.admin.page import Menu, Page


class PlaygroundPage(Page):
    slug, heading, icon, menu = "playground", "Playground", "science", Menu.WORK

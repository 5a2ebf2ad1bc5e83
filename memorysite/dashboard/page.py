from django.http import HttpRequest, HttpResponse

from tenants.admin.page import Page


class Dashboard(Page):
    heading = "Overview"

    def view(self, request: HttpRequest) -> HttpResponse:
        return self.render(request, "console/base.html", {})

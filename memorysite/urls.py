from django.urls import path
from django.views.generic import RedirectView

from memorysite import console, health
from memorysite.api import api

urlpatterns = [
    path("v1/", api.urls),
    path("admin/", console.site.urls),
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path("", RedirectView.as_view(url="/admin/")),
]

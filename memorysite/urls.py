from django.conf import settings
from django.urls import include, path
from django.views.generic import RedirectView

from memorysite import console, health, monitoring, sign_up
from memorysite.api import api
from tenants import receipts
from tenants.admin import joining, passwords, receipt

# These need no login. They come before the console, which answers for all the rest of /admin/.
accounts = [
    path("reset/", passwords.ResetView.as_view(), name="password_reset"),
    path("reset/sent/", passwords.reset_sent, name="password_reset_done"),
    path(
        "reset/<uidb64>/<token>/",
        passwords.NewPasswordView.as_view(),
        name="password_reset_confirm",
    ),
    path("join/", joining.join, name="join"),
    path("join/<token>/", joining.follow_link, name="invitation"),
    path("sign-up/", sign_up.start, name="sign_up"),
    path("sign-up/finish/", sign_up.finish, name="sign_up_finish"),
    path("sign-up/<token>/", sign_up.follow_link, name="sign_up_link"),
    path("receipt/<token>/", receipt.view, name=receipts.ROUTE),
]

urlpatterns = [
    path("v1/", api.urls),
    path("mem0/", include("memorysite.mem0.urls")),
    path("api/", include("memorysite.rest")),
    path("admin/", include(accounts)),
    path("admin/", console.site.urls),
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path("metrics", monitoring.serve_metrics),
    # Browsers ask for it beside any answer that is not a page of the console.
    path("favicon.ico", RedirectView.as_view(url=settings.UNFOLD["SITE_ICON"])),
    path("", RedirectView.as_view(url="/admin/")),
]

handler500 = health.failed

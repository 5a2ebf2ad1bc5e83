"""What to make of a request that does not say whether it came over TLS."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.http.request import split_domain_port

from memorysite.config import LOOPBACK_NAMES
from tenants.api.middleware import View

NEEDS_TLS = (
    "From other machines the console is served only through a proxy that ends TLS. Set "
    "MEMORYSITE_PUBLIC_URL to the proxy's https:// address or, to do without TLS on a network "
    "that you trust, to this service's own http:// address."
)


def behind_tls(get_response: View) -> View:
    """Only a proxy that says "http" earns a redirect: behind a silent one it would never end."""

    def assume(request: HttpRequest) -> HttpResponseBase:
        if "HTTP_X_FORWARDED_PROTO" not in request.META:
            if request.path_info.startswith("/admin/") and _is_unexpected(request):
                return HttpResponse(NEEDS_TLS, "text/plain", status=403)
            request.META["HTTP_X_FORWARDED_PROTO"] = "https"
        return get_response(request)

    return assume


def _is_unexpected(request: HttpRequest) -> bool:
    host, _ = split_domain_port(request.get_host())
    return not settings.CONFIG.public_url and host not in LOOPBACK_NAMES

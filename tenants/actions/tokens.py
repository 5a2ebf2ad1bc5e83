"""A person's tokens for the management API. They say who it is, and nothing of what they may do."""

from dataclasses import dataclass, field
from datetime import timedelta
from uuid import UUID

from django.utils.crypto import constant_time_compare
from rest_framework_simplejwt.exceptions import ExpiredTokenError, TokenError
from rest_framework_simplejwt.tokens import AccessToken, RefreshToken, Token

from tenants import authentication, clock, logins
from tenants.errors import Unauthenticated
from tenants.models import Membership, TokenLogin, User

ACCESS_LASTS = timedelta(minutes=15)
LOGIN_LASTS = timedelta(days=7)

_LOGIN_CLAIM = "sid"
_AGAIN = "Get a new one from POST /api/token/."


@dataclass(frozen=True)
class Pair:
    access: str = field(repr=False)
    refresh: str = field(repr=False)


def log_in(person: User) -> Pair:
    """For a login whose password has been checked."""
    if not authentication.memberships_of(person):
        raise Unauthenticated(logins.WRONG)
    now = clock.now()
    TokenLogin.objects.filter(expires_at__lte=now).delete()
    login = TokenLogin.objects.create(
        person=person, password_mark=person.get_session_auth_hash(), expires_at=now + LOGIN_LASTS
    )
    return Pair(_sign(AccessToken, login, ACCESS_LASTS), _sign(RefreshToken, login, LOGIN_LASTS))


def renew(refresh: str) -> str:
    """A new access token."""
    login = _standing(_login_id(RefreshToken, refresh))
    require_memberships(login.person)
    return _sign(AccessToken, login, ACCESS_LASTS)


def log_out(refresh: str) -> None:
    """End a refresh token and every access token that came with it or from it."""
    TokenLogin.objects.filter(id=_login_id(RefreshToken, refresh)).delete()


def person_for(access: str) -> User:
    return _standing(_login_id(AccessToken, access)).person


def require_memberships(person: User) -> list[Membership]:
    """An agent's user row has none, whatever is stored."""
    if person.is_active and person.is_staff and (found := authentication.memberships_of(person)):
        return found
    raise Unauthenticated("This login no longer opens any tenant.")


def _sign(kind: type[Token], login: TokenLogin, lasts: timedelta) -> str:
    token = kind.for_user(login.person)
    token[_LOGIN_CLAIM] = str(login.id)
    token.set_exp(from_time=clock.now(), lifetime=lasts)
    return str(token)


def _login_id(kind: type[Token], signed: str) -> UUID:
    try:
        return UUID(kind(signed)[_LOGIN_CLAIM])  # type: ignore[arg-type]
    except ExpiredTokenError:
        remedy = "Renew it with POST /api/token/refresh/." if kind is AccessToken else _AGAIN
        raise Unauthenticated(f"This token has expired. {remedy}") from None
    except TokenError:
        raise Unauthenticated(f"This is not a valid {kind.token_type} token. {_AGAIN}") from None


def _standing(login_id: UUID) -> TokenLogin:
    rows = TokenLogin.objects.filter(id=login_id, expires_at__gt=clock.now())
    for login in rows.select_related("person"):
        if constant_time_compare(login.password_mark, login.person.get_session_auth_hash()):
            return login
    raise Unauthenticated(f"This token was revoked, or its password has changed. {_AGAIN}")

"""The one guard on addresses that tenants supply. It decides, and `outbound` connects."""

import re
import socket
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from tenants import deadlines

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], Sequence[str]]

RESOLVING_SECONDS = 5

_HOST_NAME = re.compile(r"([a-z0-9_-]{1,63}\.)*[a-z][a-z0-9_-]{0,62}")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# How a network with only IPv6 reaches the IPv4 address in the last 32 bits.
_NAT64 = IPv6Network("64:ff9b::/96")
# What some versions of Python call global, and is no host on the internet.
_ALSO_NOT_PUBLIC = tuple(
    ip_network(each)
    for each in (
        "168.63.129.16/32",  # Azure's platform services
        "192.0.0.0/24",  # protocol assignments
        "192.88.99.0/24",  # 6to4 relays
        "224.0.0.0/3",  # multicast, and reserved
        "2001::/23",  # protocol assignments, Teredo among them
        "2002::/16",  # 6to4, which tunnels to any IPv4 address
        "3fff::/20",  # documentation
    )
)


class Refused(Exception):
    """Its message does not say what a name resolved to, which would map the operator's network."""

    def __init__(self) -> None:
        super().__init__(
            "The host is not on the public internet. "
            "The operator can allow it in MEMORYSITE_PRIVATE_TARGETS."
        )


class Unresolved(Exception):
    def __init__(self) -> None:
        super().__init__("The host's name could not be resolved.")


@dataclass(frozen=True, slots=True)
class Allowed:
    """The operator's exceptions. A host by name is allowed whatever it resolves to."""

    hosts: frozenset[str] = frozenset()
    networks: tuple[IPv4Network | IPv6Network, ...] = ()

    @classmethod
    def of(cls, entries: Iterable[str]) -> "Allowed":
        hosts, networks = set(), []
        for entry in map(_plain, entries):
            try:
                networks.append(ip_network(entry))
            except ValueError:
                if not _HOST_NAME.fullmatch(entry):
                    raise ValueError(
                        "it must be host names, IP addresses or networks such as 10.1.0.0/16, "
                        "with commas between, and without scheme or port"
                    ) from None
                hosts.add(entry)
        return cls(frozenset(hosts), tuple(networks))


def addresses_for(host: str, allowed: Allowed, resolver: Resolver | None = None) -> list[Address]:
    """The addresses at which a host may be reached. Connect to these, and never to the name."""
    name = _plain(host)
    if (literal := _literal(name)) is not None:
        found = [literal]
    else:
        found = [ip_address(each) for each in (resolver or resolve)(host)]
    found = list(dict.fromkeys(map(_unmapped, found)))
    if not found:
        raise Unresolved
    if name in allowed.hosts:
        return found
    if excepted := [each for each in found if any(each in net for net in allowed.networks)]:
        return excepted
    if not all(map(_is_public, found)):
        raise Refused
    return found


def refuse_early(host: str, allowed: Allowed) -> None:
    """For when an address is saved. It may resolve to another by the time that it is used."""
    with suppress(Unresolved):
        addresses_for(host, allowed)


def is_refusal(error: BaseException | None) -> bool:
    """Whether the guard lies behind an error, in which libraries may have wrapped it."""
    seen = set()
    while error is not None and not isinstance(error, Refused) and id(error) not in seen:
        seen.add(id(error))
        error = error.__cause__ or error.__context__
    return isinstance(error, Refused)


def resolve(host: str) -> list[str]:
    """The system's resolver takes no time limit, and a tenant picks the name."""
    try:
        found = deadlines.within(
            RESOLVING_SECONDS, lambda: socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        )
    except (TimeoutError, OSError, ValueError):
        return []
    return [str(address[0]) for *_, address in found]


def _plain(host: str) -> str:
    return host.lower().removeprefix("[").removesuffix("]").removesuffix(".")


def _literal(host: str) -> Address | None:
    with suppress(ValueError):
        return ip_address(host)
    # The C library also reads "127.1", "0x7f000001" and "0177.0.0.1".
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host))
    return None


def _unmapped(address: Address) -> Address:
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def _is_public(address: Address) -> bool:
    if address in _NAT64:
        return _is_public(IPv4Address(address.packed[-4:]))
    if isinstance(address, IPv6Address) and (address.scope_id or address not in _GLOBAL_UNICAST):
        return False
    return address.is_global and not any(address in each for each in _ALSO_NOT_PUBLIC)

"""Which addresses the service may fetch from. Pure functions: nothing here resolves or connects."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

import idna

# After IANA's special-purpose registries. `is_global` is no substitute: it changes between Python
# releases, and passes multicast and the IPv6 forms that wrap an IPv4 address.
_NOT_PUBLIC = tuple(
    map(
        ip_network,
        (
            "0.0.0.0/8",  # this network
            "10.0.0.0/8",  # private
            "100.64.0.0/10",  # carrier-grade NAT
            "127.0.0.0/8",  # loopback
            "168.63.129.16/32",  # not IANA's: Azure's host agent, reachable only from inside
            "169.254.0.0/16",  # link-local, where clouds keep their metadata
            "172.16.0.0/12",  # private
            "192.0.0.0/24",  # protocol assignments
            "192.0.2.0/24",  # documentation
            "192.88.99.0/24",  # 6to4 relays
            "192.168.0.0/16",  # private
            "198.18.0.0/15",  # benchmarking
            "198.51.100.0/24",  # documentation
            "203.0.113.0/24",  # documentation
            "224.0.0.0/3",  # multicast, reserved and broadcast
            "2001::/23",  # protocol assignments, Teredo among them
            "2001:db8::/32",  # documentation
            "2002::/16",  # 6to4
            "3fff::/20",  # documentation
        ),
    )
)
_GLOBAL_UNICAST = IPv6Network("2000::/3")
_HOST_NAME = re.compile(r"(?:[a-z0-9_-]+\.)*[a-z_][a-z0-9_-]*")


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    return not any(address in network for network in _NOT_PUBLIC)


def ascii_host(host: str) -> str:
    """Returns the name that DNS is asked for, as a browser spells it, or raises ValueError.

    Python's own codec follows IDNA 2003, which turns `straße` into `strasse`: another host.
    """
    labels = idna.uts46_remap(host, std3_rules=False).split(".")
    name = ".".join(label if label.isascii() else idna.alabel(label).decode() for label in labels)
    return name.encode("idna").decode()  # on ASCII, this only checks the labels' lengths


def _canonical(host: str) -> str:
    return host.lower().removesuffix(".")


@dataclass(frozen=True)
class AddressPolicy:
    """Public addresses, and whatever the operator has listed."""

    hosts: frozenset[str] = frozenset()
    networks: tuple[IPv4Network | IPv6Network, ...] = ()

    @classmethod
    def parse(cls, listing: str) -> "AddressPolicy":
        """Reads host names, addresses and CIDR ranges, set apart by commas, semicolons or spaces."""
        hosts, networks = set(), []
        for entry in re.findall(r"[^,;\s]+", listing):
            try:
                if _HOST_NAME.fullmatch(name := _canonical(ascii_host(entry))):
                    hosts.add(name)
                else:
                    networks.append(ip_network(entry.strip("[]"), strict=False))
            except ValueError:
                raise ValueError(
                    f"{entry!r} is not a host name, an address or a CIDR range (give no scheme or port)."
                ) from None
        return cls(frozenset(hosts), tuple(networks))

    def allows(self, host: str, resolved: str) -> bool:
        """Whether to connect to the address `resolved`, which the URL's `host` resolved to."""
        address = ip_address(resolved)
        if isinstance(address, IPv6Address) and address.ipv4_mapped:
            address = address.ipv4_mapped
        listed = _canonical(host) in self.hosts or any(address in network for network in self.networks)
        return listed or _is_public(address)

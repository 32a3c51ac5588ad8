"""The policy as a pure function: no test here resolves a name or opens a connection."""

import pytest

from bytetell.server.sources.addresses import AddressPolicy

NOT_PUBLIC = """
    0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.0 100.127.255.255 127.0.0.1 127.255.255.254 168.63.129.16
    169.254.169.254 172.16.0.0 172.31.255.255 192.0.0.170 192.0.2.1 192.88.99.1 192.168.1.1 198.18.0.0
    198.19.255.255 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255
    :: ::1 ::10.0.0.1 ::8.8.8.8 ::ffff:10.0.0.1 ::ffff:100.64.0.1 ::ffff:0:a00:1 64:ff9b::a00:1 64:ff9b:1::1
    100::1 2001::1 2001:1ff::1 2001:db8::1 2002:a00:1:: 3fff::1 5f00::1 fd00:ec2::254
    fe80::1%eth0 fec0::1 ff02::1
""".split()  # noqa: SIM905
PUBLIC = """
    1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 192.0.1.0 198.20.0.0
    223.255.255.255 ::ffff:11.0.0.1 2001:200::1 2003::1 2a00::1
""".split()  # noqa: SIM905


@pytest.mark.parametrize("address", NOT_PUBLIC + PUBLIC)
def test_only_public_addresses_pass_by_default(address):
    assert AddressPolicy().allows("files.example", address) == (address in PUBLIC)


@pytest.mark.parametrize(
    ("host", "address", "allowed"),
    [
        ("minio.internal", "192.168.0.9", True),
        ("MINIO.internal.", "192.168.0.9", True),
        ("other.minio.internal", "192.168.0.9", False),
        ("files.example", "10.1.255.255", True),
        ("files.example", "::ffff:10.1.0.1", True),
        ("files.example", "10.2.0.0", False),
        ("files.example", "172.16.0.5", True),
        ("files.example", "172.16.0.6", False),
        ("files.example", "fd00::1", True),
        ("files.example", "11.0.0.0", True),
    ],
)
def test_listed_hosts_and_ranges_pass_as_well(host, address, allowed):
    assert (
        AddressPolicy.parse(" Minio.Internal, 10.1.2.3/16;172.16.0.5 fd00::/8,").allows(host, address)
        == allowed
    )


@pytest.mark.parametrize("entry", ["10.0.0.0/33", "10.0.0", "minio:9000", "http://minio", "*.internal"])
def test_an_entry_that_would_never_match_is_refused(entry):
    with pytest.raises(ValueError, match="not a host name"):
        AddressPolicy.parse(entry)

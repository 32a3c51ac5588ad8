import pytest

from bytetell.errors import Error
from bytetell.server.settings import Settings, load_settings, usable_cores


def test_unset_and_empty_variables_give_the_defaults():
    assert (
        load_settings({"BYTETELL_TOKEN": "", "BYTETELL_WORKERS": " ", "BYTETELL_PORT": "tcp://x"})
        == Settings()
    )


@pytest.mark.parametrize(
    ("name", "given", "value"),
    [
        ("bind", "[::]:80", "[::]:80"),
        ("workers", "3", 3),
        ("url_fetch", "OFF", False),
        ("url_fetch", "true", True),
        ("max_body", "1048576", 2**20),
        ("max_body", "8 GiB", 8 * 2**30),
        ("max_convert", "1.5mb", 1_500_000),
        ("max_jobs", "2", 2),
        ("max_spool", "2GB", 2 * 10**9),
        ("read_timeout", "0.5", 0.5),
        ("token", "abc\n", "abc"),
    ],
)
def test_values_as_people_write_them(name, given, value):
    assert getattr(load_settings({f"BYTETELL_{name.upper()}": given}), name) == value


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("BIND", "8000"),
        ("BIND", "localhost:99999"),
        ("WORKERS", "0"),
        ("WORKERS", "1.5"),
        ("FALLBACK", "cp9999"),
        ("TOKEN", "two secrets"),
        ("URL_FETCH", "perhaps"),
        ("URL_ALLOW", "10.0.0.0/99"),
        ("MAX_BODY", "0"),
        ("MAX_CONVERT", "5 furlongs"),
        pytest.param("MAX_BODY", "9" * 400, id="MAX_BODY-endless"),
        ("MAX_JOBS", "0"),
        ("MAX_SPOOL", "lots"),
        ("READ_TIMEOUT", "0"),
        ("READ_TIMEOUT", "1e308"),
        ("FETCH_TIMEOUT", "nan"),
        ("TRANSFER_TIMEOUT", "inf"),
    ],
)
def test_a_bad_value_is_refused_by_name(name, given):
    with pytest.raises(Error, match=f"^BYTETELL_{name}: ") as refusal:
        load_settings({f"BYTETELL_{name}": given})
    assert "secret" not in refusal.value.detail


def test_raising_the_limit_on_a_conversion_raises_the_spool_budget_unless_that_is_set():
    assert load_settings({"BYTETELL_MAX_CONVERT": "6GB"}).largest_conversion == 6 * 10**9
    assert load_settings({"BYTETELL_MAX_CONVERT": "6GB", "BYTETELL_MAX_SPOOL": "5"}).largest_conversion == 5


def test_a_containers_cpu_limit_caps_the_workers(tmp_path):
    quota = tmp_path / "cpu.max"
    unlimited = usable_cores(quota)
    for limit, cores in [("50000 100000", 1), ("max 100000", unlimited), ("900000000 100000", unlimited)]:
        quota.write_text(f"{limit}\n")
        assert usable_cores(quota) == cores

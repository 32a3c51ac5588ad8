"""The code page that a dBASE or FoxPro table names by its language driver."""

from bytetell.detector.sniff.labels import Declaration
from bytetell.encodings.catalogue import lookup

_DRIVER_AT = 29
_DRIVERS_OF_PAGE = {
    437: "01 09 0B 0D 0F 11 15 18 19 1B",
    850: "02 0A 0E 10 12 14 16 1A 1D 25 37",
    852: "1F 22 23 40 64 87",
    865: "08 17 66",
    866: "26 65",
    737: "6A 86",
    857: "6B 88",
    860: "24",
    861: "67",
    863: "1C 6C",
    874: "50 7C",
    932: "13 7B",
    936: "4D 7A",
    949: "4E 79",
    950: "4F 78",
    1250: "C8",
    1251: "C9",
    1252: "03 57 58 59",
    1253: "CB",
    1254: "CA",
    1255: "7D",
    1256: "7E",
    1257: "CC",
    10000: "04",
    10006: "98",
    10007: "96",
    10029: "97",
}
_PAGES = {driver: page for page, drivers in _DRIVERS_OF_PAGE.items() for driver in bytes.fromhex(drivers)}
_ANSI = 0x57  # whichever page the writer's Windows used


def find_driver(table: bytes) -> Declaration | None:
    """The label is the driver's number. Zero, which many programs write, names nothing."""
    driver = table[_DRIVER_AT]
    if not driver:
        return None
    encoding = lookup(str(_PAGES[driver])) if driver in _PAGES else None
    return Declaration(
        "dbf", f"0x{driver:02X}", encoding, (_DRIVER_AT, _DRIVER_AT + 1), driver == _ANSI, None
    )

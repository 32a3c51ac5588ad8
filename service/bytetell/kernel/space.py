"""Arrays of one zero. Multiplying one is the quickest way to get working space with checked bounds."""

from array import array

ONE_SHORT = array("h", [0])
ONE_INT = array("i", [0])
ONE_LONG = array("q", [0])
ONE_FLOAT = array("d", [0.0])

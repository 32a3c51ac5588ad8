from bytetell.kernel.model cimport BOUNDARY, ZERO_COST, Model
from bytetell.kernel.types cimport FAILED, Bytes, Flag, Int, Ints, Longs

cdef Int _unit_cost(Model model, Int point, Int ascii_cost, Int odd_cost) except FAILED nogil
cdef Flag _ends_in_line_feed(Bytes data, Int at, Int unit) except -1 nogil

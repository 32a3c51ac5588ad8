cimport cython

from bytetell.kernel.types cimport FAILED, Byte, Bytes, Flag, Int, Longs, eight_bytes, lowest_bit

cdef Int skip_plain(Bytes data, Int at, Flag controls, Flag high) except FAILED nogil
cdef Int high_between(Bytes data, Int at, Int end) except FAILED nogil
cdef Int high_runs(Bytes data) except FAILED nogil
cdef Int _count(Bytes data, Longs counts, Longs lanes) except FAILED nogil

@cython.final
cdef class Counts:
    cdef Longs of
    cdef public Int size
    cdef public Int high_bytes
    cdef public Int different  # values
    cdef public bytes high_values  # those above 7F

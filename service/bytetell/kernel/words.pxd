cimport cython

from bytetell.kernel.counts cimport high_runs
from bytetell.kernel.types cimport FAILED, Bytes, Flag, Int, Ints, Longs, eight_bytes, lowest_bit

cpdef enum:
    SCORED_BYTES = 96
    SAME_FIELD = 0
    NEW_FIELD = 1
    NEW_LINE = 2

cdef Flag _is_letter(Int byte) except -1 nogil
cdef Int _high_bits(Bytes data, Int at) except FAILED nogil
cdef int _find_runs(Bytes data, Ints runs) except -1 nogil
cdef Flag _goes_on(Bytes data, Int at, Int start, Int last_high) except -1 nogil
cdef Flag ends_colour_code(Bytes data, Int at) except -1 nogil
cdef Int _hash_of(Bytes data, Int at, Int end) except FAILED nogil

@cython.final
cdef class Words:
    cdef public bytes block
    cdef Bytes data
    cdef Ints bounds  # the start and the end of each span
    cdef Longs keys  # by span: a hash of its word
    cdef Ints firsts  # the first span of each distinct word
    cdef public Int count  # of spans
    cdef public Int distinct
    cdef public Int longest
    cdef Flag is_open  # more bytes follow, so the last character may be cut

    cdef int _find(self, Bytes data, Ints bounds, Longs keys) except -1 nogil
    cdef int _number(self, Longs keys, Ints firsts, Int size) except -1 nogil
    cdef Int gap(self, Int earlier, Int span) except FAILED nogil
    cdef Flag touches_nul(self, Int span) except -1 nogil

@cython.final
cdef class Digest:
    cdef public list excerpts
    cdef set keys
    cdef Ints uses  # of each byte value
    cdef Int quota

cimport cython

from bytetell.kernel.steps cimport BAD, CUT, LENGTH_SHIFT, NEXT, POINT, RANGED, REPLACEMENT, TWO, VENDOR, put_utf8, step_utf8, stepped, window_at
from bytetell.kernel.types cimport FAILED, Buffer, Bytes, Flag, Int, Longs, Table32, Units

cpdef enum:
    TRIE = 0
    UTF_8 = 1
    CESU_8 = 2
    UTF_16LE = 3
    UTF_16BE = 4
    UTF_32LE = 5
    UTF_32BE = 6

cdef Int _put_singles(Bytes data, Int start, Longs singles, Buffer out, Int first) except FAILED nogil

@cython.final
cdef class Decoding:
    cdef Int scheme
    cdef Table32 codes
    cdef Table32 ranges
    cdef Longs singles  # for each byte that is a character by itself: its UTF-8 and its length, as in a step
    cdef Int growth  # the most bytes of UTF-8 for one of the input
    cdef Int root  # where the trie starts in `codes`, which may hold several

    cdef inline Int step(self, Bytes data, Int at, Int end) except FAILED nogil
    cdef inline Int plain_pair(self, Bytes data, Int at) except FAILED nogil
    cdef Int plain_pairs(self, Bytes data, Int at) except FAILED nogil
    cdef Int step_window(self, Int window, Int left) except FAILED nogil
    cdef inline Int _step_trie(self, Int window, Int left) except FAILED nogil
    cdef inline Int _step_ranged(self, Int window, Int left) except FAILED nogil
    cdef inline Int _step_unit(self, Int window, Int left) except FAILED nogil
    cdef inline Int _step_pair(self, Int window, Int left) except FAILED nogil
    cdef inline Int point_of(self, Int step, Flag second) except FAILED nogil

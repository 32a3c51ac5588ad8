cimport cython

from bytetell.kernel.contest cimport BEAM, Contest
from bytetell.kernel.costs cimport Table
from bytetell.kernel.model cimport IMPOSSIBLE, STEPS_PER_NAT
from bytetell.kernel.path cimport Path
from bytetell.kernel.priors cimport MOST_MEMBERS, NEEDS_UTF8, NEVER, has, member, size, swapped
from bytetell.kernel.types cimport FAILED, Flag, Float, Int, Ints
from bytetell.kernel.words cimport SCORED_BYTES

@cython.final
cdef class Moves:
    cdef Contest contest
    cdef Path path
    cdef Table table
    cdef Ints bounds  # by reading
    cdef Ints suspects
    cdef Ints homes  # what those cost the leader

    cdef int improve(self) except -1 nogil
    cdef inline Flag _has(self, Int reading, Int step) except -1 nogil
    cdef Int excess(self, Int reading) except FAILED nogil
    cdef inline Int _opening(self, Int old, Int new) except FAILED nogil
    cdef Int _replace(self, Int old) except FAILED nogil
    cdef inline Int _reach(self, Int reading) except FAILED nogil
    cdef inline Int _glimpse(self, Int old, Int span) except FAILED nogil
    cdef Flag _may_replace(self, Int old, Int new) except -1 nogil
    cdef inline Int _find_suspects(self) except FAILED nogil
    cdef Flag _add(self) except -1 nogil
    cdef inline Int _bound(self, Int reading, Int count, Int bound, Int limit) except FAILED nogil

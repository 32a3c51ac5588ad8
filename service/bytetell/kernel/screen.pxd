cimport cython

from bytetell.kernel.costs cimport Table
from bytetell.kernel.model cimport BOUNDARY, FIRST_NOT_LATIN, FIRST_WIDE, IMPOSSIBLE, MANY, ZERO_COST, Model
from bytetell.kernel.priors cimport member
from bytetell.kernel.reading cimport Text
from bytetell.kernel.steps cimport REPLACEMENT
from bytetell.kernel.types cimport FAILED, Bytes, Int, Ints
from bytetell.kernel.words cimport SCORED_BYTES

@cython.final
cdef class Screen:
    cdef Model model
    cdef Table table
    cdef Text text
    cdef Ints worst
    cdef Ints scores
    cdef Int count  # of those
    cdef Int run_start
    cdef Int run_end

    cdef int look(self, Int hypothesis, Bytes labels, Ints languages) except -1 nogil
    cdef inline Int _score(self, Int language) except FAILED nogil
    cdef inline Int _letter_score(self, Int point, Int alone) except FAILED nogil

cimport cython

from libc.math cimport exp, log
from bytetell.kernel.model cimport COLUMNS, MANY, STEPS_PER_NAT
from bytetell.kernel.priors cimport Languages
from bytetell.kernel.score cimport Scorer
from bytetell.kernel.types cimport Bytes, Flag, Float, Floats, Int, Ints, Longs, Shorts

cpdef enum:
    REACH = 100

cdef Flag _is_letter(Int byte) except -1 nogil

@cython.final
cdef class Context:
    cdef Scorer scorer
    cdef readonly Shorts costs
    cdef Int letters  # that it rests on
    cdef Ints totals
    cdef Floats chances
    cdef Ints points
    cdef Longs keys

    cdef int begin(self, Languages languages, Shorts favoured, Int high_bytes) except -1 nogil
    cdef int hear(self, Languages languages, Bytes data, Int middle) except -1 nogil
    cdef inline int _add_word(self, Int length) except -1 nogil
    cdef inline int _weigh(self, Languages languages) except -1 nogil

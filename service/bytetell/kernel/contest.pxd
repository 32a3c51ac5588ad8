cimport cython

from libc.math cimport exp, log
from bytetell.kernel.model cimport STEPS_PER_NAT
from bytetell.kernel.path cimport MOST_STEPS, Path
from bytetell.kernel.priors cimport BYTEWISE, GARBLED, MOST_MEMBERS, NEVER, NOT_KNOWN, member, size
from bytetell.kernel.types cimport FAILED, Flag, Float, Floats, Int, Ints, Longs

cpdef enum:
    BEAM = 9
    HYPOTHESIS = 0
    DISPUTES = 1
    FIRST = 2
    LAST = 3
    IS_SETTLED = 4
    FIELDS = 10

@cython.final
cdef class Contest:
    cdef Path path
    cdef Int leader
    cdef Int cost  # the leader's, in all, and the part of that which is prior
    cdef Int prior
    cdef Ints labels
    cdef Longs texts
    cdef Longs plains
    cdef Ints leasts
    cdef Ints excesses
    cdef Int epoch  # counts the changes of leader or of words, each of which outdates the gaps
    cdef Int leaders
    cdef Longs rivals  # by rival and field
    cdef Floats gaps  # by rival
    cdef Int count  # of rivals
    cdef Floats scales  # by the number of disputed words: the nats that a step counts for

    cdef int lead(self, Int hypothesis) except -1 nogil
    cdef int _adopt(self, Int hypothesis, Int cost) except -1 nogil
    cdef inline Int _place(self, Int hypothesis) except FAILED nogil
    cdef inline Int _complexity(self, Int hypothesis) except FAILED nogil
    cdef Flag challenge(self, Int hypothesis) except -1 nogil
    cdef inline Int _compare(self, Int at) except FAILED nogil
    cdef int update(self) except -1 nogil
    cdef Flag _is_plainer(self, Int at, Int other, Flag is_leader) except -1
    cdef Int runner_up(self) except FAILED nogil
    cdef inline int _drop(self, Int rival) except -1 nogil

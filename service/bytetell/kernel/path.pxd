cimport cython

from libc.math cimport exp, log
from bytetell.kernel.costs cimport Table
from bytetell.kernel.model cimport COLUMNS, IMPOSSIBLE, MANY, STEPS_PER_NAT, Model
from bytetell.kernel.priors cimport GARBLED, GUESSED, MOST_MEMBERS, Priors, member, size
from bytetell.kernel.types cimport FAILED, Buffer, Flag, Float, Floats, Int, Ints, Longs, Short, Shorts
from bytetell.kernel.words cimport NEW_LINE, SAME_FIELD, SCORED_BYTES

cpdef enum:
    MOST_STEPS = 256

cdef int _check(Int at, Int length) except -1 nogil
cdef Int _least_sum(Shorts one, Int first, Shorts other, Int second) except FAILED nogil
cdef int _put(Shorts row, Int at, Shorts source, Int start, Short cap, Short extra) except -1 nogil
cdef int _lower(Shorts row, Int at, Shorts one, Int first, Shorts other, Int second, Short extra) except -1 nogil
cdef Int _add(Shorts row, Int at, Shorts costs, Int start) except FAILED nogil

@cython.final
cdef class Path:
    cdef Model model
    cdef Table table
    cdef Priors priors
    cdef Shorts start  # by language
    cdef Int population  # how many words the whole input has
    cdef Ints spans
    cdef Int length
    cdef Int hypothesis
    cdef Int count  # of its members
    cdef Shorts costs  # by step, member and language, as is `ahead`
    cdef Shorts ahead  # the best path up to and with a word
    cdef Shorts state  # by member and language, as is `misfit`
    cdef Shorts misfit  # how much rarer a language is in a reading than anywhere
    cdef Shorts work  # a row of zeros, then two to work in
    cdef Ints leasts  # by step and member, as are the next two
    cdef Longs texts
    cdef Longs plains
    cdef Ints surcharges  # by step: for a change inside a line
    cdef Ints homes  # by member: where its row of `priors.home` starts
    cdef Int level  # of the rate of change in the last path
    cdef Int changes  # of reading in it
    cdef Ints through  # by member
    cdef Floats odds  # of so many steps
    cdef Buffer labels  # by step, as is `margins`
    cdef Ints margins  # how far behind the best path through any other text is
    cdef Int prior  # the part of the cost that is for changes and for the language, and not for the words

    cdef int keep_to_lines(self, Int before) except -1 nogil
    cdef Int weigh(self, Int hypothesis, Int before) except FAILED nogil
    cdef Int _label(self, Int before) except FAILED nogil
    cdef Int _best_level(self, Int before) except FAILED nogil
    cdef Int _cost_at(self, Int level, Int before) except FAILED nogil
    cdef inline Float _rate(self, Int level) except? -1 nogil
    cdef inline Int price(self, Int level) except FAILED nogil
    cdef inline Int _level_cost(self, Int level) except FAILED nogil
    cdef int _load(self) except -1 nogil
    cdef inline int _load_changes(self) except -1 nogil
    cdef Int _forward(self, Int price, Int before) except FAILED nogil
    cdef inline int _change(self, Int price) except -1 nogil
    cdef inline Int _ending(self) except FAILED nogil
    cdef int _backward(self, Int price) except -1 nogil
    cdef inline int _change_back(self, Int cell, Int price) except -1 nogil

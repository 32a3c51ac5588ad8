cimport cython

from libc.math cimport exp
from bytetell.kernel.contest cimport DISPUTES, FIELDS, FIRST, HYPOTHESIS, IS_SETTLED, LAST, Contest
from bytetell.kernel.context cimport Context
from bytetell.kernel.costs cimport Table
from bytetell.kernel.model cimport COLUMNS, IMPOSSIBLE, Model
from bytetell.kernel.moves cimport Moves
from bytetell.kernel.path cimport MOST_STEPS, Path
from bytetell.kernel.priors cimport BYTEWISE, MOST_MEMBERS, NEVER, NOT_KNOWN, Priors, has, member, size
from bytetell.kernel.reading cimport Text
from bytetell.kernel.sample cimport Sample
from bytetell.kernel.screen cimport Screen
from bytetell.kernel.types cimport FAILED, Buffer, Bytes, Flag, Float, Floats, Int, Ints
from bytetell.kernel.words cimport NEW_LINE, SCORED_BYTES, Words

@cython.final
cdef class Search:
    cdef public Table table
    cdef readonly Context context
    cdef Path path
    cdef public Contest contest
    cdef Moves moves
    cdef Sample sample
    cdef Screen screen
    cdef object stream  # of the last search
    cdef Bytes occurring  # the input's bytes above 7F
    cdef Buffer labels  # by span, as is `doubts`; empty for one reading
    cdef Floats doubts
    cdef tuple labelling  # the objects that those two view
    cdef Ints places  # by step: the word, before more were taken
    cdef Ints suspects  # the words that suit the leader worst, and their excess; 0 for an empty place
    cdef Ints excesses
    cdef Int labelled  # the hypothesis that they are of
    cdef Ints languages  # by member
    cdef Ints totals  # by language
    cdef public Int language  # the likeliest for the main reading, with its probability and the bytes it rests on
    cdef public Float language_chance
    cdef public Int length

    cdef int _begin(self, Int high_bytes, Int start) except -1 nogil
    cdef inline Int _first_guess(self) except FAILED nogil
    cdef int _go_on(self) except -1 nogil
    cdef int _take_for_rivals(self) except -1 nogil
    cdef int _take_suspects(self, Int leader) except -1 nogil
    cdef int _suspect(self, Int leader, Int word) except -1 nogil
    cdef inline int _take_run(self, Int leader, Int word) except -1 nogil
    cdef inline Int _excess(self, Int leader, Int word) except FAILED nogil
    cdef int _label(self, Int hypothesis) except -1 nogil
    cdef inline Int _whole_lines(self, Int first, Int most) except FAILED nogil
    cdef int _find_languages(self) except -1 nogil
    cdef int _name_language(self) except -1 nogil
    cdef inline int _choose_language(self) except -1 nogil

cdef Int _first_not_in(Int hypothesis, Int other) except FAILED nogil

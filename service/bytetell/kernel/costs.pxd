cimport cython

from libc.math cimport log
from bytetell.kernel.decode cimport TRIE
from bytetell.kernel.model cimport COLUMNS, FIRST_NOT_LATIN, FIRST_WIDE, IMPOSSIBLE, STEPS_PER_NAT, Model
from bytetell.kernel.reading cimport DELIMITER, MODE, ROW, UNKNOWN, UNREADABLE, Text
from bytetell.kernel.score cimport Scorer
from bytetell.kernel.types cimport FAILED, Bytes, Flag, Float, Int, Ints, Longs, Short, Shorts
from bytetell.kernel.words cimport SCORED_BYTES, Words, ends_colour_code

cdef Int _least(Shorts rows, Int at, Shorts rarity, Int start) except FAILED nogil
cdef int _copy(Shorts rows, Int at, Shorts row) except -1 nogil

@cython.final
cdef class Table:
    cdef Model model
    cdef Text text
    cdef Scorer scorer
    cdef Words words
    cdef Shorts home  # as the priors have it
    cdef Shorts rows  # used in turn, so that a short input stays in the processor's cache
    cdef Int next_row
    cdef Longs keys  # by row, as is `leasts`
    cdef Ints leasts
    cdef Shorts slots  # the row of a key, by its hash
    cdef Int salt  # so that one input never finds the rows of another
    cdef Ints uses  # how many of the weighed words have each byte above 7F; then the sum of those
    cdef Int counted  # those words, and how many have a byte that could not be half of a pair
    cdef Int unpaired
    cdef Int at
    cdef Int extra
    cdef Int delimiters  # the letter that the last word had for a separator, or 0

    cdef int forget(self) except -1 nogil
    cdef int clear(self) except -1 nogil
    cdef int count_bytes(self, Int span) except -1 nogil
    cdef inline Int _byte_cost(self, Int byte) except FAILED nogil
    cdef Flag read(self, Int reading, Int span, Int most) except -1 nogil
    cdef Int cost(self, Int reading, Int span, Int most) except FAILED nogil
    cdef inline Flag _is_frequent(self, Int delimiter) except -1 nogil
    cdef Int _unknown_bytes(self, Int span, Int most) except FAILED nogil
    cdef Int at_home(self, Int reading, Int span) except FAILED nogil
    cdef Int excess(self, Int reading, Int span) except FAILED nogil
    cdef inline Flag _follows_in_order(self, Bytes data, Int span) except -1 nogil
    cdef inline Int _look_up(self, Bytes data, Int span, Int most, Flag is_masked) except FAILED nogil

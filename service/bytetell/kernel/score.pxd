cimport cython

from bytetell.kernel.model cimport BOUNDARY, COLUMNS, FIRST_NOT_LATIN, FIRST_WIDE, ID_BITS, IMPOSSIBLE, LONGEST_NOTATION, MANY, MASKED_A, NO_LANGUAGE, ORDER, ROW_BITS, WILDCARD, ZERO_COST, Model
from bytetell.kernel.reading cimport LOST, UNREADABLE
from bytetell.kernel.steps cimport REPLACEMENT
from bytetell.kernel.types cimport FAILED, Bytes, Flag, Int, Ints, Longs, Short, Shorts, prefetch, prefetch_bytes

cdef Int _scattered(Int key) except FAILED nogil
cdef Int _last_letters(Int count) except FAILED nogil
cdef Int _with_point(Int notation, Int point) except FAILED nogil
cdef Flag _is_vowel_mark(Int point) except -1 nogil
cdef Flag _is_seldom_quoted(Int point) except -1 nogil
cdef Flag _is_wide(Int point) except -1 nogil
cdef Flag _is_ascii_letter(Int point) except -1 nogil
cdef int _fill(Shorts row, Short cost) except -1 nogil
cdef int _add_row(Shorts row, Bytes costs, Int start) except -1 nogil

@cython.final
cdef class Scorer:
    cdef Model model
    cdef Shorts row
    cdef Ints points  # with their accents composed
    cdef Int length
    cdef Longs grams
    cdef Int count  # of those
    cdef Int lead  # the two bytes before the word, and the one after; 0 where there is none to tell
    cdef Int second_lead
    cdef Int trail
    cdef Flag is_in_page  # the text is what a code page makes of the bytes
    cdef Flag is_listed  # it is the next character after the word before
    cdef Int ending  # the cost of the word's last shape, and of the one after it
    cdef Int after
    cdef Int marks  # what its vowel marks cost
    cdef Int odd  # what it costs as mere characters

    cdef int score(self, Ints points, Int length, Flag is_masked) except -1 nogil
    cdef inline int _compose(self, Ints points, Int length, Flag is_masked) except -1 nogil
    cdef inline Int _shape(self, Int point) except FAILED nogil
    cdef inline Int _letter(self, Int point) except FAILED nogil
    cdef inline Int _shape_cost(self, Int before, Int last, Int shape) except FAILED nogil
    cdef inline Flag _repeats(self, Int index) except -1 nogil
    cdef inline Int _with_letter(self, Int key, Int letter, Flag is_wide) except FAILED nogil
    cdef inline Int _spell(self) except FAILED nogil
    cdef inline Int _odd_cost(self, Int index, Int shape, Int previous) except FAILED nogil
    cdef inline Int _spell_masked(self) except FAILED nogil
    cdef inline Int _find(self, Int key) except FAILED nogil
    cdef inline int _find_rows(self) except -1 nogil
    cdef inline Int _change_of_script(self) except FAILED nogil
    cdef inline Flag _is_cyrillic_in_disguise(self) except -1 nogil
    cdef inline Flag _may_be_notation(self) except -1 nogil
    cdef inline int _lower_to_notation(self) except -1 nogil

cimport cython

from bytetell.kernel.model cimport Model
from bytetell.kernel.types cimport FAILED, Bytes, Flag, Floats, Int, Ints, Shorts

cpdef enum:
    MOST_MEMBERS = 6
    NEVER = 1000000
    GUESSED = 1
    GARBLED = 2
    NEEDS_UTF8 = 4
    NOT_KNOWN = 8
    BYTEWISE = 16
    FAULTY = 32

# Only what a .pxd file defines is inlined in other modules.
cdef inline Int member(Int hypothesis, Int index) noexcept nogil:
    return (hypothesis >> 9 * index & 0x1FF) - 1

cdef Int size(Int hypothesis) except FAILED nogil
cdef Flag has(Int hypothesis, Int reading) except -1 nogil
cdef Int swapped(Int hypothesis, Int old, Int new) except FAILED nogil

@cython.final
cdef class Languages:
    cdef Floats shares
    cdef Floats stays  # how often the words beyond ASCII are in the same language
    cdef Floats reached  # the odds of each as the other language, where they are not
    cdef Bytes has_own_script

@cython.final
cdef class Priors:
    cdef readonly Ints first  # as the input's main reading
    cdef readonly Ints second  # as one more
    cdef readonly Bytes traits
    cdef readonly Shorts home  # by reading and language: the rarity of that language in that reading
    cdef Shorts favoured  # by language: what the caller's hint adds
    cdef Languages languages
    cdef Int count

    cdef Int cost(self, Int hypothesis, Model model) except FAILED nogil
    cdef Int count_with(self, Int hypothesis, Int traits) except FAILED nogil

cimport cython

from bytetell.kernel.decode cimport CESU_8, TRIE, UTF_8, Decoding
from bytetell.kernel.steps cimport BAD, CUT, LENGTH_SHIFT, NEXT, POINT, REPLACEMENT, TWO
from bytetell.kernel.types cimport FAILED, Buffer, Bytes, Flag, Int, Ints, Table16

cpdef enum:
    SCHEME = 0
    ROOT = 1
    MODE = 2
    LAYERS = 3
    LAYER = 4
    DELIMITER = 20
    ROW = 21
    PLAIN = 0
    UNKNOWN = 1
    DAMAGED = 2
    STRAYS = 3
    BY_CHARACTER = 1
    GAPS = 2
    COLLAPSED = 4
    UNACCENTED = 8
    UNREADABLE = 0x110000
    LOST = 0x110001

cdef Flag _may_be_flattened(Int point) except -1 nogil
cdef Int _loose_dos_blanks(Bytes data, Int start, Int end) except FAILED nogil
cdef Flag _is_wide(Int point) except -1 nogil

@cython.final
cdef class Text:
    cdef Ints rows
    cdef Decoding decoding
    cdef Table16 inverses
    cdef Ints points
    cdef Buffer raw
    cdef Int length
    cdef Int key  # a hash of the text
    cdef Int plain_key  # the same before any misreading was undone
    cdef Int bad_bytes  # that are no character
    cdef Int junk  # places of those that were never a letter
    cdef Int cut_lead  # the first byte of a letter that was cut, or 0
    cdef Int left_over  # characters beyond ASCII that an undoing had to leave
    cdef Int flattened  # spaces taken for no-break spaces
    cdef Int gaps  # bytes that a misreading lost

    cdef inline int add(self, Int point) except -1 nogil
    cdef Flag read(self, Int reading, Bytes data, Int start, Int end, Flag is_cut) except -1 nogil
    cdef inline Int _hash(self) except FAILED nogil
    cdef Flag decode(self, Int reading, Bytes data, Int at, Int end, Flag is_cut) except -1 nogil
    cdef inline Int _decode_plain(self, Bytes data, Int at, Int end) except FAILED nogil
    cdef inline Int _code(self, Int inverse, Int at) except FAILED nogil
    cdef Flag _undo_sequences(self, Int inverse, Int flags, Flag is_cut) except -1 nogil
    cdef inline Int _unflattened(self, Int inverse, Int flags, Int window, Int left) except FAILED nogil
    cdef Int _remains(self, Int inverse, Int start, Int length) except FAILED nogil
    cdef Flag _undo_whole(self, Int inverse, Int flags, Flag is_cut) except -1 nogil

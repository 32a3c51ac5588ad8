cimport cython

from bytetell.kernel.counts cimport skip_plain
from bytetell.kernel.decode cimport CESU_8, TRIE, Decoding
from bytetell.kernel.steps cimport BAD, CUT, LENGTH_SHIFT, POINT, TWO, VENDOR
from bytetell.kernel.types cimport FAILED, Byte, Bytes, Flag, Int, Longs, eight_bytes, lowest_bit

cpdef enum:
    LF = 0
    CRLF = 1
    CR = 2
    TAB = 3
    FORM_FEED = 4
    CONTROL = 5
    ERROR = 6
    WRITTEN_REPLACEMENT = 7
    INNER_MARK = 8
    VENDOR_CHARACTER = 9
    NUL_RUN = 10
    FINDINGS = 11

cdef Flag _is_plain_utf8(Bytes data, Int start) except -1 nogil
cdef Int _plain_utf8_end(Bytes data, Int start) except FAILED nogil
cdef Int _marked(Int mask) except FAILED nogil

@cython.final
cdef class Tally:
    cdef Decoding decoding
    cdef Flag bytewise
    cdef Longs found  # count, offset and line of each finding
    cdef public Int kinds  # a bit for each finding that occurs
    cdef public bytes pending  # an unfinished last character
    cdef public Int offset
    cdef public Int ended_lines
    cdef public Int longest
    cdef Int line_start  # in characters, line endings included, as are `length` and `padding_end`
    cdef Int length
    cdef public Int beyond_ascii
    cdef Int open_cr  # the offset of a CR that may yet be half of a CR LF, or -1
    cdef Int padding_end
    cdef public Int padding_offset
    cdef public Int trailing_zeros
    cdef public Int trailing_eof_marks
    cdef public Int zeros_in_runs
    cdef public Int open_line
    cdef public Int characters

    cdef inline Int _find(self, Int finding, Int offset, Int line) except FAILED nogil
    cdef Int _close_padding(self) except FAILED nogil
    cdef Int _control(self, Int point, Int offset, Int index) except FAILED nogil
    cdef Int _oddity(self, Int step, Int offset) except FAILED nogil
    cdef inline Int _pass(self, Bytes data, Int at, Int end, Int spare) except FAILED nogil

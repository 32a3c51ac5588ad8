cimport cython

from bytetell.kernel.counts cimport high_between
from bytetell.kernel.reading cimport LAYERS, ROW, Text
from bytetell.kernel.types cimport Bytes, Flag, Float, Floats, Int
from bytetell.kernel.words cimport SCORED_BYTES, Words

cpdef enum:
    MOST_RANGES = 100

@cython.final
cdef class Share:
    cdef public Int high_bytes
    cdef public Int first  # its first span, or -1
    cdef public Int changed  # how many of its spans it mends
    cdef public list examples  # spans of those, each with another word

@cython.final
cdef class Extent:
    cdef public Int size
    cdef public Int offset
    cdef public list ranges  # of lines
    cdef Int end  # the offset after its last stretch

cdef Flag _ends_line(Bytes data, Int at) except -1 nogil

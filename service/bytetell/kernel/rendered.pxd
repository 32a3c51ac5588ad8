cimport cython

from bytetell.kernel.reading cimport LAYERS, ROW, UNREADABLE, Text
from bytetell.kernel.steps cimport put_text
from bytetell.kernel.types cimport Buffer, Bytes, Flag, Int, Ints
from bytetell.kernel.words cimport Words

@cython.final
cdef class Rendered:
    cdef public bytes utf8
    cdef public Int lost  # places that became U+FFFD
    cdef public Int lost_bytes
    cdef public Int first_lost  # the start of that word, or -1

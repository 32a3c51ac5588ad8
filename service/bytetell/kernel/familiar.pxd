cimport cython

from bytetell.kernel.counts cimport skip_plain
from bytetell.kernel.types cimport FAILED, Buffer, Bytes, Int, eight_bytes

@cython.final
cdef class Familiar:
    cdef Buffer seen
    cdef Int learned

cdef Int _is_known(Bytes data, Int at, Int end, Buffer seen) except FAILED nogil
cdef Int _slot_of_run(Int run) except FAILED nogil

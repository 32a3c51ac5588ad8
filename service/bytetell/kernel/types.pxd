# The C meanings of the names in types.py.
cimport cython
from libc.stdint cimport int64_t

ctypedef int64_t Int
ctypedef short Short
ctypedef double Float
ctypedef bint Flag

ctypedef const unsigned char[::1] Bytes
ctypedef unsigned char[::1] Buffer
ctypedef short[::1] Shorts
ctypedef unsigned short[::1] Units
ctypedef int[::1] Ints
ctypedef long long[::1] Longs
ctypedef double[::1] Floats
ctypedef const unsigned short[::1] Table16
ctypedef const unsigned int[::1] Table32

cdef enum:
    FAILED = -2147483647  # no function returns this number, so it can signal an exception without the GIL

cdef extern from *:
    """
    #ifdef __GNUC__
    #define bytetell_prefetch(address) __builtin_prefetch(address)
    #else
    #define bytetell_prefetch(address)
    #endif
    """
    void bytetell_prefetch(const void *address) nogil

@cython.boundscheck(False)
cdef inline void prefetch(Table32 table, Int at) noexcept nogil:
    bytetell_prefetch(&table[at])

@cython.boundscheck(False)
cdef inline void prefetch_bytes(Bytes table, Int at) noexcept nogil:
    bytetell_prefetch(&table[at])

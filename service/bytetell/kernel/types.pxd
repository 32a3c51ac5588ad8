# The C meanings of the names in types.py.
cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy

ctypedef int64_t Int
ctypedef short Short
ctypedef unsigned char Byte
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
ctypedef const long long[::1] Table64

cdef enum:
    FAILED = -2147483647  # no function returns this number, so it can signal an exception without the GIL

cdef extern from *:
    """
    #ifdef __GNUC__
    #define bytetell_prefetch(address) __builtin_prefetch(address)
    #define bytetell_lowest_bit(bits) __builtin_ctzll(bits)
    #else
    #define bytetell_prefetch(address)
    static int bytetell_lowest_bit(uint64_t bits) { return bits & 1 ? 0 : 1 + bytetell_lowest_bit(bits >> 1); }
    #endif
    """
    void bytetell_prefetch(const void *address) nogil
    Int lowest_bit "bytetell_lowest_bit"(Int bits) nogil

@cython.boundscheck(False)
cdef inline Int eight_bytes(Bytes data, Int at) noexcept nogil:
    cdef Int eight = 0, index
    if <size_t>at < <size_t>max(len(data) - 7, 0):
        memcpy(&eight, &data[at], 8)  # little-endian, as the model is
    elif at >= 0:
        for index in range(len(data) - at):
            eight |= <Int>data[at + index] << 8 * index
    return eight

@cython.boundscheck(False)
cdef inline void prefetch(Table32 table, Int at) noexcept nogil:
    bytetell_prefetch(&table[at])

@cython.boundscheck(False)
cdef inline void prefetch_bytes(Bytes table, Int at) noexcept nogil:
    bytetell_prefetch(&table[at])

from bytetell.kernel.types cimport FAILED, Buffer, Bytes, Flag, Int, Ints

cpdef enum:
    POINT = 0x1FFFFF
    VENDOR = 0x1000000
    NEXT = 0x2000000
    BAD = 0x4000000
    RANGED = 0x8000000
    TWO = 0x10000000
    CUT = 0x20000000
    LENGTH_SHIFT = 32
    REPLACEMENT = 0xFFFD

# Only what a .pxd file defines is inlined in other modules.
cdef inline Int stepped(Int entry, Int length) noexcept nogil:
    return entry | length << LENGTH_SHIFT

cdef Int window_at(Bytes data, Int at, Int end) except FAILED nogil
cdef Int step_utf8(Int window, Int left, Flag surrogates) except FAILED nogil
cdef Int put_utf8(Buffer out, Int at, Int point) except FAILED nogil
cdef Int put_text(Buffer out, Int at, Ints points, Int length) except FAILED nogil

cimport cython

from bytetell.kernel.path cimport MOST_STEPS, Path
from bytetell.kernel.priors cimport BYTEWISE
from bytetell.kernel.reading cimport ROOT, ROW
from bytetell.kernel.steps cimport VENDOR
from bytetell.kernel.types cimport FAILED, Buffer, Bytes, Flag, Int, Ints
from bytetell.kernel.words cimport SCORED_BYTES, Words

@cython.final
cdef class Sample:
    cdef Path path
    cdef Words words
    cdef Ints chosen
    cdef Int count
    cdef Int stride  # stepping by this visits every word, and each next one far from the others
    cdef Buffer is_wanted  # by byte value
    cdef Ints pairs  # by byte above 7F, a bit for each letter seen before it; then the same for after it

    cdef int begin(self) except -1 nogil
    cdef inline Int _visited(self, Int index) except FAILED nogil
    cdef Flag take(self, Int word) except -1 nogil
    cdef int take_around(self, Int first, Int last, Int inside, Int outside) except -1 nogil
    cdef Flag want(self, Int one, Int other, Bytes occurring) except -1 nogil
    cdef Flag take_wanted(self, Int wanted, Bytes labels, Int label, Flag is_any) except -1 nogil
    cdef int forget_pairs(self) except -1 nogil
    cdef Flag has_new_pair(self, Int word) except -1 nogil
    cdef int put_in_path(self) except -1 nogil

cdef Flag _is_coprime(Int one, Int other) except -1 nogil

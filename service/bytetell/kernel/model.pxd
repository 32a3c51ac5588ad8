cimport cython

from bytetell.kernel.types cimport FAILED, Bytes, Float, Int, Shorts, Table16, Table32, Table64

cpdef enum:
    COLUMNS = 64
    MANY = 62
    NO_LANGUAGE = 63
    BOUNDARY = 1
    MASKED_A = 5
    WILDCARD = 31
    ORDER = 4
    ID_BITS = 15
    ROW_BITS = 19
    LONGEST_NOTATION = 10
    STEPS_PER_NAT = 6
    ZERO_COST = 64
    IMPOSSIBLE = 14000
    FIRST_NOT_LATIN = 0x370
    FIRST_WIDE = 0x2E80

@cython.final
cdef class Model:
    cdef Table16 letter_ids
    cdef Bytes shape_ids
    cdef Bytes shape_costs
    cdef Shorts shape_shifts  # added to each shape's cost
    cdef Table32 slots
    cdef Bytes rows  # the first are the single letters, by id
    cdef Table64 notations  # the keys of the last rows
    cdef Bytes alone  # [language, letter id], whatever comes before
    cdef Bytes easiest  # the least of those, by letter id
    cdef Table16 look_alikes  # for each ASCII letter, the Cyrillic one that people type it for, or 0
    cdef Table16 compositions  # [Latin letter, combining accent]
    cdef Shorts rarity  # of each language
    cdef Int shapes
    cdef Int letters
    # In steps.
    cdef Int notation
    cdef Int unreadable
    cdef Int replacement
    cdef Int lost
    cdef Int repeat
    cdef Int latin_letter
    cdef Int script_change
    cdef Int wide_change
    cdef Int look_alike
    cdef Int odd_ascii
    cdef Int odd_next
    cdef Int odd_rare
    cdef Int odd_paged
    cdef Int odd_word
    cdef Int odd_near
    cdef Int odd_change
    cdef Int odd_far
    cdef Int odd_wide
    cdef Int odd_masked
    cdef Int left_over
    cdef Int flattened
    cdef Int gap
    cdef Int junk
    cdef Int cut
    cdef Int unknown_byte
    cdef Int unknown_run
    cdef Int unknown_paired
    cdef Int foreign
    cdef Int many
    cdef Int language_change
    cdef Int change
    cdef Int faster_change
    cdef Int change_in_line
    cdef Int change_in_field
    cdef Int another_page
    cdef Int another_garbling
    cdef Int few_bytes
    cdef Int odd_alone
    cdef Int vowel_mark
    cdef Int only_damaged
    cdef Int usual_word
    cdef Int usual_latin
    cdef Int usual_letter
    cdef Int usual_wide
    # As they are.
    cdef Float temperature
    cdef Float temperature_growth
    cdef Float independent_words
    cdef Float change_share
    cdef Float context_temperature

    cdef Int shape_cost(self, Int before, Int last, Int shape) except FAILED nogil

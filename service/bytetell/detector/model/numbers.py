"""The model's numbers. Limits and screens of the search stand beside that search, in the kernel.

A *nat* is the unit of evidence: a cost of n nats stands for a probability of e to the -n. One nat is odds of
2.7 to 1, and 4.6 nats are 100 to 1.
"""

# Text or binary, and in what units.
MOST_CONTROLS = 1 / 50  # of a text's bytes; the contract's limit
MOST_CONTROLS_AFTER_MARK = 1 / 10  # a mark is evidence of text, so more are borne
SUSPICIOUS_CONTROLS = 1 / 200  # with fewer, UTF-16 is only tried if nothing else fits
MOST_DELIMITERS = 0.7  # of the bytes: reached only where most fields are empty
MOST_WIDE_CONTROLS = 0.3  # of the characters; lenient, since delimiters and escapes are among them
SHORTEST_NUL_RUN = 16  # on average. Crashes leave whole sectors; binary formats, a few bytes.
TEXT_A_NUL_RUN = 64  # bytes, at least: less is a header between blank fields
LEAST_ASCII_WITH_BLANKS = 0.06  # of plain UTF-16: the spaces of a language with long words
LEAST_ASCII_WITHOUT = 0.25  # the same, with no spaces: more than chance gives Chinese in the other byte order
LEAST_EBCDIC_SPACES = 0.03  # of the bytes, as in the densest prose
LEAST_EBCDIC_PLAIN = 0.8  # of the bytes are letters and digits, in records with no spaces
MOST_ASCII_BLANKS = 0.04  # in EBCDIC: packed numbers hold bytes 20 and 0A by chance
MOST_ESCAPE_ERRORS = 0.05  # of the characters beyond ASCII

# The contest of layouts, in nats against bytewise text. The text decides nearly every case by tens of nats,
# so labelled cases cannot place these: they only order the layouts by how common they are.
UTF16, UTF32, BIG_ENDIAN, EBCDIC, NOISE = 4.0, 6.0, 1.0, 6.0, 1.0
LAYOUT_MARK = 30.0  # for the marked layout: two bytes by chance are 11 nats, and then they must be readable
LAYOUT_HINT = 4.0  # for a declared one
LAYOUT_TEMPERATURE = 1.5  # as that of the words, for the two or three that it reads
ANY_ASCII = 4.6  # a character, one of 95: codes and identifiers are text too, though in no language
NOISE_BYTE, NOISE_VALUE = 0.8, 3.0  # noise costs its own entropy, and these for each byte and each new value
NOISE_ZERO = 0.7  # half of the bytes of binary formats are zeros
# In the search for UTF-16 among bytes: an ASCII character and a byte above 7F at their entropy in text, a
# control as an unreadable byte, and a change of code unit as one in 100,000 lines.
UNIT_COSTS = 3.0, 4.0, 16.0, 12.0
UTF7, HZ = 8.0, 2.0  # against their escapes being meant: plus signs are everywhere, and `~{` is not
ESCAPE_HINT = 12.0  # for a declared one, so that it overcomes either
ESCAPED_CHARACTER = 12.5  # the most that real text costs; a random ideograph costs 14

# What the contract asks of a verdict.
PADDED_CONFIDENCE = 0.6  # text that is mostly padding is binary by the contract, and could be called either
DOUBT_AT_CONTROL_LIMIT = 0.4  # just past that limit, binary is little likelier than text
DOUBT_IF_HALF_DAMAGED = 0.3  # of UTF-8. Damage fails loudly, so it only lowers the confidence a little.
POOR_FIT = 0.25  # the chance of an unknown encoding from which a verdict carries a note
LEAST_LANGUAGE_CHANCE = 0.75  # for the verdict to name a language: three to one against all the others
FEWEST_LANGUAGE_BYTES = 8  # one short word belongs to many languages

# The weight that a hint adds to its encoding, where all code pages together weigh 1. No labelled case has
# options, so these follow the contract: a mark nearly decides, and a fallback wins a close guess.
MARK_WEIGHT = 10_000.0
DECLARED_WEIGHT = 300.0  # a declaration that the text does not refute is seldom false
FALLBACK_WEIGHT = 4.0  # ten times windows-1252's
SUGGESTED_WEIGHT = 1.0  # a declaration that is often false, or a convention
RELATIVE_SHARE = 1 / 20  # of a hint's weight goes to each relative: people say Latin-1 for windows-1252
# For the caller's languages: more than any language is rare, and less than a word can say.
LANGUAGE_ODDS = 100.0


class Fitted:
    """`make calibrate` starts from the values here. The fitted ones, which are used, are in fitted.json.

    They are in nats, but for `change_share` and the last group.
    """

    # What a word's text costs, beside its n-grams and shapes.
    notation = 0.0  # added to a unit's or a currency's own cost
    unreadable = 16.0  # a byte that is no character in its code page
    replacement = 8.0  # a U+FFFD that was written
    repeat = 2.5  # each letter of a run, from the third
    vowel_mark = 2.5  # on a Hebrew or Arabic letter
    latin_letter = 0.3  # an ASCII letter in a word of another script, beside its cost in English
    script_change = 12.0  # between the two
    wide_change = 3.0  # the same in East Asian text, which has no spaces
    look_alike = 3.0  # a Latin letter typed for the Cyrillic one that it looks like
    odd_ascii = 4.0  # in a word of no language: an ASCII letter,
    odd_word = 6.5  # one that follows another,
    odd_next = 2.0  # a character that follows the last, as in an alphabet,
    odd_far = 7.5  # one from another block,
    odd_rare = 10.0  # one from a block that is seldom quoted,
    odd_alone = 5.5  # one that is the whole word, as in a table of characters,
    odd_wide = 12.0  # an East Asian one,
    odd_masked = 1.0  # one that we cannot name, beside the cost of its byte,
    odd_change = 4.0  # and a change of script
    odd_paged = 3.0  # more for each in a single-byte page, where any bytes make some list of characters

    # What happened to its bytes.
    left_over = 3.0  # a character that stands unharmed in a garbled word
    flattened = 3.0  # a no-break space that became a space
    gap = 3.0  # a byte that a misreading lost
    junk = 7.0  # a byte in UTF-8 that was never a letter
    cut = 0.5  # a field that ends inside a letter, beside the cost of that byte
    unknown_byte = 3.0  # a byte above 7F in an encoding that we lack, beside its rarity in the input
    unknown_run = 0.0  # the same, straight after another

    # The path.
    foreign = 2.5  # a word in another language than those around it, beside that language's rarity
    many = 0.2  # each word of a list in many languages, beside its language's rarity
    language_change = 5.0
    # A change of reading costs this share of its log odds, since the change back is likely.
    change_share = 0.8
    change = 0.5  # more, if the input has only one or two
    faster_change = 1.0  # for each level by which readings change more often
    change_in_line = 6.0  # more, between code pages inside a line
    change_in_field = 3.0  # and more again inside a field

    # Readings, beforehand. All code pages together are at 0.
    utf8 = -1.2
    cesu8 = 6.0  # more
    unknown = 7.0
    second = 5.0  # any reading as a further one, beside its rarity
    another_page = 3.0  # more, for each code page after the first
    damaged = 1.0  # more, for junk or cut letters
    only_damaged = 8.0  # more again, if no word of the UTF-8 is sound
    strays = 1.5  # more, for bytes of windows-1252 inside words of UTF-8
    other_strays = 3.0  # more again, for those of another page
    delimited = 9.0  # that a letter parts the fields
    garbled = 5.5  # UTF-8 that was misread as Western
    another_garbling = -3.0  # garbling once makes garbling again likely
    elsewhere = 3.0  # more, if it was misread in a Mac or DOS page or another of the commonest
    seldom = 5.0  # or this, in any other
    layer = 1.5  # more, for each further layer
    with_gaps = 2.0  # more, if bytes were lost or white space was collapsed
    beyond_mending = 5.0  # more, if case, accents or whole letters were lost too
    controls = 4.0  # windows-1252 that was misread as Latin-1
    misread_page = 7.5  # one code page misread as another, beside that page's rarity
    partly_misread = 3.0  # more, if only a part was
    partly_garbled = 1.5  # the same for misread UTF-8
    mac_with_cr = 4.6  # for the Mac pages, where lines end in CR alone
    few_bytes = 4.6  # against another script than Latin, for one byte above 7F

    # Languages, as log odds.
    same_language = 3.5  # that words beyond ASCII are in the language of the ASCII words around them
    same_as_english = 0.0  # English is in markup, headers and code everywhere
    other_script = 0.0  # of another script, where the languages differ
    stray_language = -6.0  # that a page is used for a language that it was not made for
    many_in_page = -4.0  # that it has many languages
    many_in_unicode = -3.0
    odd_in_page = -8.0  # that it has none
    odd_in_unicode = -6.0

    # From costs to probabilities.
    temperature = 1.2  # the costs of d disputed words are divided by this,
    independent_words = 3.0  # times 1 + (d - 1) / this,
    temperature_growth = 0.5  # to this power
    context_temperature = 2.0  # the same for the ASCII words around them


# Costs that follow from what they stand for. A fit would bend them to suit the commonest cases.
FIXED = {
    "odd_near": 4.9,  # in a word of no language, a character close to the last one: one of some 128
    "unknown_paired": 4.1,  # a byte of an unknown double-byte page: a pair is one of 3,755 common characters
    "lost": 3.0,  # a letter that the reading knows to be missing costs what a usual one does
}

# What a character beyond ASCII usually adds to a masked word, beside a little for the word: in Latin text,
# in another alphabet, and in East Asian text. They only steer the search: lower, it tries more readings in
# vain; higher, it overlooks some.
USUAL = {"usual_word": 1.0, "usual_latin": 0.8, "usual_letter": 2.6, "usual_wide": 7.5}

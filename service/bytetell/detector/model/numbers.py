"""Every number that steers a verdict.

A *nat* is the unit of evidence: a cost of n nats stands for a probability of e to the -n. One nat is odds of
2.7 to 1, and 4.6 nats are 100 to 1.
"""

# Set by hand.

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
PADDED_CONFIDENCE = 0.6  # text that is mostly padding is binary by the contract, and could be called either
DOUBT_AT_CONTROL_LIMIT = 0.4  # just past that limit, binary is little likelier than text
DOUBT_IF_HALF_DAMAGED = 0.3  # of UTF-8. Damage fails loudly, so it only lowers the confidence a little.
POOR_FIT = 0.25  # the chance of an unknown encoding from which a verdict carries a note
LEAST_LANGUAGE_CHANCE = 0.75  # for the verdict to name a language
BEAM = 10.0  # nats. A reading that is further behind, at odds of 22,000 to 1, waits.
# Nats of excess from which a run of words gets a guess of its own: about what a second page costs.
RUN_SUSPICION = 9.0
PROPOSAL_BEAM = 3.0  # the beam in a guess that only proposes: the path then weighs its best two
FIRST_WORDS = 8  # are always weighed; beyond them, only those that part the leaders
FIRST_BYTES = 128  # or as many of them as have so many bytes
MOST_WORDS = 192  # so that a tie that no word can break ends within a millisecond
CONTEXT_WORDS = 10  # ASCII words that are asked for the language; more do not change it
# The weight that a hint adds to its encoding, where a language's usual pages add up to 1. No labelled case
# has options, so these follow the contract: a mark nearly decides, and a fallback wins a close guess.
MARK_WEIGHT, FALLBACK_WEIGHT, LANGUAGE_ODDS = 3000.0, 30.0, 100.0
DECLARED_WEIGHT = 150.0  # a declaration that the text does not refute is seldom false
HINT_ABROAD = 0.1  # a hint counts for less in a language that its encoding was not made for


class Fitted:
    """`make calibrate` fits these, starting from the values here, and writes them to fitted.json."""

    # What a word costs, in nats.
    notation = 0.0  # added to a unit's or a currency's own cost
    unreadable = 16.0  # a byte that is no character
    not_utf8 = 45.0  # the same in UTF-8, where it is far likelier to be a letter of another encoding
    truncated = 6.0  # a field that ends inside a character
    replacement = 8.0  # a U+FFFD that was written
    foreign = 2.5  # a word in another language than the file's, beside that language's rarity
    latin_letter = 0.3  # an ASCII letter in a word of another script, beside its cost in English
    script_change = 12.0  # between the two
    wide_change = 3.0  # the same in East Asian text, which has no spaces
    look_alike = 3.0  # a Latin letter typed for the Cyrillic one that it looks like
    usual = 3.2  # a character of real text
    usual_wide = 7.5  # an East Asian one
    repeat = 1.5  # each character of a run, from the third
    list_start = 7.0  # a list of characters in no language,
    list_character = 4.8  # and each of them,
    list_byte = 6.0  # or each byte, in a code page
    hope = 2.6  # a byte, in a reading that has not weighed it yet

    # From costs to probabilities.
    temperature = 1.1  # costs are divided by this, times the number of words to the next power
    temperature_growth = 0.4
    repeat_growth = 0.4  # and times the words for each different byte above 7F, to this power
    context_temperature = 2.0
    same_language = 0.97  # how often words beyond ASCII are in the language of the ASCII words around them
    same_as_english = 0.5  # English is in markup, headers and code everywhere
    other_script = 0.5  # the odds of another script, where the languages differ
    few_bytes = 4.6  # nats against another script for one byte above 7F; they fall with each further byte
    kinship = 0.7  # how often a part of a mixed file is in the language of the rest
    mac_with_cr = 4.6  # nats for the Mac pages, where lines end in CR alone
    weak_hint = 1.0  # the weight of a declaration that is often false
    many_in_unicode = 0.05  # how often Unicode text is in many languages
    utf8 = 1.0  # nats for UTF-8, against all code pages together
    unknown_hinted = 3.0  # nats against an encoding that we lack, where the winner is declared

    # Mixed and garbled text, in nats.
    suspicion = 4.0  # excess from which a word is tried in other readings
    least_gain = -2.0  # on those words, less its opening, for a reading to be tried on the whole block
    left_over = 2.0  # a character that stands unharmed in garbled text
    guessed = 5.0  # a byte that a misreading changed or lost
    language_change = 3.0
    path_foreign = 2.5
    path_temperature = 1.5
    open_utf8 = 5.0  # UTF-8 beside a code page
    open_page = 7.0  # a second code page, beside that page's rarity
    open_garbled = 5.0  # UTF-8 that was misread as Western
    open_controls = 2.0  # windows-1252 that was misread as Latin-1, which nothing else explains
    open_elsewhere = 3.0  # more, if it was misread in another page
    open_layer = 1.0  # more, for each further layer
    open_misread_page = 6.5  # one code page misread as another, beside that page's rarity
    open_lossy = 10.0  # a misreading that cannot be undone
    open_gibberish = 2.0  # the log odds of an unknown encoding from which a second page is not believed
    change = 1.0  # a change of reading between lines, beside the log of the number of words
    change_in_line = 5.0  # more, between code pages inside a line
    by_row = 4.0  # the hypothesis that readings alternate by row
    by_field = 6.0  # or by field

    # Code units and escapes: nats against bytewise text.
    utf16 = 4.0
    utf32 = 6.0
    big_endian = 1.0  # more
    ebcdic = 6.0
    noise = 1.0
    layout_mark = 30.0  # nats for the marked layout
    layout_hint = 4.0  # and for a declared one
    layout_temperature = 1.5
    any_ascii = 4.6  # a character: codes and identifiers are text too, though in no language
    noise_byte = 0.8  # noise costs its own entropy, and this for each byte and each new value
    noise_value = 3.0
    noise_zero = 0.7
    unit_ascii = 3.0  # in the search for UTF-16 among bytes: an ASCII character,
    unit_high_byte = 4.0  # a byte above 7F,
    unit_control = 16.0  # a control,
    unit_change = 12.0  # and a change of code unit
    utf7 = 8.0  # plus signs are everywhere
    hz = 2.0
    escape_hint = 12.0  # nats for a declared one
    escaped_character = 12.5  # the most that real text costs; a random ideograph costs 14

"""The language model's arrays and format, and the fitted costs that go with them."""

import cython

if not cython.compiled:  # else the .pxd file has these
    from bytetell.kernel.types import Int, Shorts

    # The model's format. The trainer writes it by these.
    COLUMNS = 64  # a row has one cost for each language
    MANY = 62  # the last two are computed: many languages, word by word,
    NO_LANGUAGE = 63  # and mere characters
    BOUNDARY = 1  # the letter id of all that is no letter
    MASKED_A = 5  # a masked word has its own ids for a to z,
    WILDCARD = 31  # and one for every character beyond ASCII
    ORDER = 4
    ID_BITS = 15  # an n-gram's key is its letter ids, the last in the lowest bits
    ROW_BITS = 19  # a slot has the row in its low bits, and above them a check of the key
    LONGEST_NOTATION = 10
    STEPS_PER_NAT = 6  # a cost is a negative log probability, as a whole number of steps
    ZERO_COST = 64  # added to each n-gram's cost, since back-off makes some negative

    IMPOSSIBLE = 14000  # the cost of a word that a reading cannot have. Twice this fits 16 bits.
    FIRST_NOT_LATIN = 0x370
    FIRST_WIDE = 0x2E80  # East Asian characters, from here on, each say as much as a syllable


class Model:
    """`numbers` has the fitted numbers by name. detector/model/numbers.py says what each is."""

    def __init__(
        self, arrays: dict[str, memoryview], shape_shifts: Shorts, rarity: Shorts, numbers: dict[str, float]
    ) -> None:
        self.letter_ids = arrays["letter_ids"]
        self.shape_ids = arrays["shape_ids"]
        self.shape_costs = arrays["shape_costs"]
        self.slots = arrays["slots"]
        self.rows = arrays["rows"]
        self.notations = arrays["notations"]
        self.alone = arrays["alone"]
        self.easiest = arrays["easiest"]
        self.look_alikes = arrays["look_alikes"]
        self.compositions = arrays["compositions"]
        self.shape_shifts, self.rarity = shape_shifts, rarity
        self.shapes, self.letters = len(shape_shifts), len(self.easiest)
        self.temperature = numbers["temperature"]
        self.temperature_growth = numbers["temperature_growth"]
        self.independent_words = numbers["independent_words"]
        self.change_share = numbers["change_share"]
        self.context_temperature = numbers["context_temperature"]
        steps = {name: round(nats * STEPS_PER_NAT) for name, nats in numbers.items()}
        self.notation = steps["notation"]
        self.unreadable = steps["unreadable"]
        self.replacement = steps["replacement"]
        self.lost = steps["lost"]
        self.repeat = steps["repeat"]
        self.latin_letter = steps["latin_letter"]
        self.script_change = steps["script_change"]
        self.wide_change = steps["wide_change"]
        self.look_alike = steps["look_alike"]
        self.odd_ascii = steps["odd_ascii"]
        self.odd_next = steps["odd_next"]
        self.odd_change = steps["odd_change"]
        self.odd_rare = steps["odd_rare"]
        self.odd_paged = steps["odd_paged"]
        self.odd_word = steps["odd_word"]
        self.odd_near = steps["odd_near"]
        self.odd_far = steps["odd_far"]
        self.odd_wide = steps["odd_wide"]
        self.odd_masked = steps["odd_masked"]
        self.left_over = steps["left_over"]
        self.flattened = steps["flattened"]
        self.gap = steps["gap"]
        self.junk = steps["junk"]
        self.cut = steps["cut"]
        self.unknown_byte = steps["unknown_byte"]
        self.unknown_run = steps["unknown_run"]
        self.unknown_paired = steps["unknown_paired"]
        self.foreign = steps["foreign"]
        self.many = steps["many"]
        self.language_change = steps["language_change"]
        self.change = steps["change"]
        self.faster_change = steps["faster_change"]
        self.change_in_line = steps["change_in_line"]
        self.change_in_field = steps["change_in_field"]
        self.another_page = steps["another_page"]
        self.another_garbling = steps["another_garbling"]
        self.few_bytes = steps["few_bytes"]
        self.odd_alone = steps["odd_alone"]
        self.vowel_mark = steps["vowel_mark"]
        self.only_damaged = steps["only_damaged"]
        self.usual_word = steps["usual_word"]
        self.usual_latin = steps["usual_latin"]
        self.usual_letter = steps["usual_letter"]
        self.usual_wide = steps["usual_wide"]

    def shape_cost(self, before: Int, last: Int, shape: Int) -> Int:
        return (
            self.shape_costs[(before * self.shapes + last) * self.shapes + shape] + self.shape_shifts[shape]
        )

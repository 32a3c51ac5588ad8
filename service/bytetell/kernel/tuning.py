"""The numbers that the kernel is handed. detector/model/numbers.py says what each is, and sets them."""

from bytetell.kernel.types import Float, Int, Public, native


@native
class Tuning:
    """Whole numbers are costs in the model's steps, or counts."""

    steps_per_nat: Public[Float]
    # score.py
    notation: Public[Int]
    unreadable: Public[Int]
    not_utf8: Public[Int]
    truncated: Public[Int]
    replacement: Public[Int]
    left_over: Public[Int]
    guessed: Public[Int]
    latin_letter: Public[Int]
    script_change: Public[Int]
    wide_change: Public[Int]
    look_alike: Public[Int]
    usual: Public[Int]
    usual_wide: Public[Int]
    repeat: Public[Int]
    list_start: Public[Int]
    list_character: Public[Int]
    list_byte: Public[Int]
    # combine.py
    foreign: Public[Int]
    beam: Public[Int]
    hope: Public[Int]
    first_words: Public[Int]
    first_bytes: Public[Int]
    most_words: Public[Int]
    context_words: Public[Int]
    temperature: Public[Float]
    temperature_growth: Public[Float]
    repeat_growth: Public[Float]
    context_temperature: Public[Float]
    # screen.py and path.py
    suspicion: Public[Int]
    language_change: Public[Int]
    path_foreign: Public[Int]
    path_temperature: Public[Float]

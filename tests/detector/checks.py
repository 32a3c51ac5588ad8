"""What the detector's tests ask of a verdict."""

from bytetell import detect


def text_by(verdict, data):
    return data.decode(verdict.names.python, "replace")


def reads_right(text, codec, **options):
    data = text.encode(codec)
    verdict = detect(data, **options)
    return verdict.kind == "text" and text_by(verdict, data) == text


def codes(verdict):
    return [note.code for note in verdict.notes]


def note(verdict, code):
    [found] = [note for note in verdict.notes if note.code == code]
    return found

"""Short texts of the kinds that are hard to mend alone. Each is a pair: as it came, and as it was written."""

import re


def misread_bytes(data, page="cp1252"):
    return "".join(bytes([byte]).decode(page, "ignore") or chr(byte) for byte in data)


def as_surrogates(text):
    units = text.encode("utf-16-be")
    halves = "".join(chr(int.from_bytes(units[at : at + 2])) for at in range(0, len(units), 2))
    return halves.encode(errors="surrogatepass")


def with_lost_bytes(text, mark):
    """The bytes that windows-1252 lacks become `mark`, and their letters U+FFFD."""
    lacking = set(b"\x81\x8d\x8f\x90\x9d")
    written = "".join("\ufffd" if lacking & set(each.encode()) else each for each in text)
    return text.encode().decode("cp1252", "replace").replace("\ufffd", mark), written


_EMOJI = [
    "See you at the lake tomorrow 😀",
    "🎉 We shipped the new release today",
    "Thanks for the flowers 💐💐 they are lovely",
    "Schöne Grüße aus dem Urlaub 🌴",
]
_WITH_A0 = [
    ("Nous allons à Paris en été", "cp1252"),
    ("Università di Bologna, sede centrale", "cp1252"),
    ("Il est déjà parti à la gare", "cp1252"),
    ("La città è bella di notte", "cp1252"),
    ("Bem-vindo às nossas férias de verão", "cp1252"),
    ("Jan Šimek bydlí v Plzni", "cp1252"),
    ("Škoda Octavia, první majitel", "cp1250"),
    ("Почта России доставит письмо", "cp1251"),
    ("Река течёт через город Ростов", "cp1252"),
]
_WITH_LOST_BYTE = [
    "Álvaro García vive en Málaga",
    "ÍNDICE de términos y categorías",
    "He said “that’s enough” and left",
    "Kočka běží přes náměstí",
    "Ďalší vlak príde o päť minút",
]
_SIGNS = [
    "The ticket costs €25 at the door",
    "Lunch was only £7 with a drink",
    "The fare is ¥500 for each adult",
    "A monthly plan for ₹299 in all",
    "We set α to 0.05 for every test",
    "The particles are 5 μm across",
    "Use a 10 kΩ resistor on this pin",
    "The area is π times the squared radius",
]
_RIGHT = [
    "The letter Ã’s tilde is missing here",
    "Buy the new BLÅ™ lamp for your desk",
    "“MAÇÃ” is the word for an apple",
    "It was made by NESTLÉ® in the town",
    "He ordered a CAFÉ” and sat down",
    "IRMÃ\xa0MARIA DA SILVA, LISBOA",
    "VOILÀ\xa0! Le train arrive enfin",
    "„Das macht SPAß“, sagte der Junge",
    "Ich weiß… aber es geht nicht",
    "├── docs │ └── index.md ─┐",
    "╔═══╦═══╗ ║ a ║ b ║ ╚═══╩═══╝",
    "┌─┬┐ ├┤ ┴┼┬ ░▒▓█ status: ready",
]

KINDS = {
    "Emoji as surrogate pairs": [
        (misread_bytes(as_surrogates(text), page), text) for text in _EMOJI for page in ("cp1252", "latin-1")
    ],
    "A no-break space became a space": [
        (misread_bytes(text.encode(), page).replace("\xa0", " "), text) for text, page in _WITH_A0
    ],
    "That space merged with the next": [
        (re.sub("\xa0 ?", " ", misread_bytes(text.encode(), page)), text) for text, page in _WITH_A0[:4]
    ],
    "A lost byte": [with_lost_bytes(text, mark) for text in _WITH_LOST_BYTE for mark in "?\ufffd"],
    "One sign in English": [
        (misread_bytes(text.encode(), page), text)
        for text in _SIGNS
        for page in ("cp1252", "mac-roman", "cp437")
    ],
    "One sign, through two pages": [
        (misread_bytes(misread_bytes(text.encode()).encode(), page), text)
        for text in _SIGNS
        for page in ("cp1252", "mac-roman")
    ],
    "Right capitals and box art": [(text, text) for text in _RIGHT],
}

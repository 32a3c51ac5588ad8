"""Endless lines of shuffled words, for timing."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import cycle, islice

CHUNK = 64 * 1024
MIB = 1024 * 1024

RUSSIAN = (
    "Поезд пришёл на станцию поздно вечером, когда в городе уже погасли почти все окна. Мы долго искали "
    "гостиницу, а потом пили чай и говорили о том, что нужно успеть завтра. Утром выпал первый снег, и "
    "старая площадь с её рынком, почтой и библиотекой стала совсем другой."
)
ENGLISH = (
    "The train reached the station late in the evening, when almost every window in the town was dark. We "
    "looked for the hotel for a long time, then drank tea and talked about what had to be done next day."
)
JAPANESE = (
    "列車が 駅に 着いたのは 夜遅くで、 町の 窓は ほとんど 暗かった。 私たちは 長い間 ホテルを 探して、 "
    "それから お茶を 飲みながら 明日の 予定について 話した。 朝には 初雪が 降り、 市場と 郵便局と "
    "図書館の ある 古い 広場は すっかり 変わって 見えた。"
)
# By name: the words, what stands between them, and their codec.
KINDS = {
    "ASCII": (ENGLISH, " ", "ascii"),
    "windows-1251": (RUSSIAN, " ", "cp1251"),
    "UTF-8": (RUSSIAN, " ", "utf-8"),
    "Shift_JIS": (JAPANESE, "", "cp932"),
}


@cache
def _chunks(kind: str) -> list[bytes]:
    text, space, codec = KINDS[kind]
    words, chance, pool = text.split(), random.Random(0), bytearray()
    while len(pool) < MIB - 1000:
        pool += f"{space.join(chance.choices(words, k=chance.randint(6, 16)))}\n".encode(codec)
    data = bytes(pool).ljust(MIB, b"\n")
    return [data[at : at + CHUNK] for at in range(0, MIB, CHUNK)]


def prose(kind: str, size: int) -> Iterator[bytes]:
    """`size` bytes in chunks: one mebibyte, over and over, so that it takes no memory."""
    return islice(cycle(_chunks(kind)), size // CHUNK)

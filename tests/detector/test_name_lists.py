"""A list of names from many countries is an ordinary file. The names were written for this test."""

import random

import pytest

from bytetell import detect
from tests.cases import SURE
from tests.detector.checks import text_by

# For each language: given names; family names.
WESTERN = [
    "Jürgen Jörg Günther Käthe; Müller Schäfer Weiß Köhler Krüger",
    "François Hélène Benoît Gaëlle; Lefèvre Bézier Côté Lemaître Ménard",
    "José Begoña Iñigo Raúl; Muñoz Peña Ibáñez García Gómez",
    "João Conceição Inês Sebastião; Gonçalves Simões Araújo Magalhães Brandão",
    "Søren Bjørn Kåre Jørgen; Løvenkrands Kjær Sæther Østergaard Møller",
    "Åsa Björn Håkan Märta; Lindström Åberg Sjögren Näslund Öberg",
    "Päivi Väinö Yrjö Sirkka; Hämäläinen Mäkelä Järvinen Pöllänen Määttä",
    "Niccolò Nicolò Giosuè Mosè; Cantù Forlì Galbà Foà Calò",
    "Seán Siobhán Pádraig Róisín; Breathnach Súilleabháin Mháille Dálaigh Néill",
    "Daniël Zoë Mariëlle René; Daniëls Michaëlis Jansen Bakker Israëls",
    "Guðrún Þórður Sigríður Ólafur; Jónsdóttir Guðmundsson Þórsson Björnsson Árnason",
]
CENTRAL = [
    "Łukasz Małgorzata Paweł Michał; Wałęsa Dąbrowski Woźniak Wiśniewska Król",
    "Jiří Zdeněk Růžena Tomáš; Dvořák Černý Růžička Šťastný Němec",
    "Ľubomír Štefan Mária Ján; Kováč Baláž Ďurica Kráľ Lukáč",
    "Győző László Ernő Zsófia; Szőke Szűcs Tóth Kőszegi Fűzfa",
    "Željko Đurđa Krešimir Saša; Kovačević Đurić Perić Knežević Šarić",
    "Matjaž Aleš Špela Nuša; Zupančič Kovačič Potočnik Žagar Košir",
    "Ştefan Mădălina Ionuţ Cătălin; Ţurcanu Bălan Pârvu Munteanu Răducanu",
    WESTERN[0],
]
PAGES = {
    **dict.fromkeys(["cp1252", "iso8859-15", "cp850", "cp437", "mac-roman", "hp-roman8"], WESTERN),
    **dict.fromkeys(["cp1250", "iso8859-2", "cp852", "mac-latin2", "iso8859-16"], CENTRAL),
}
LISTS = 25


def name_list(codec, rows, chance):
    """Names from a few of the page's languages, or from all of them, as far as the page has their letters."""
    languages = chance.sample(PAGES[codec], chance.randint(3, len(PAGES[codec])))
    case, lines = chance.choice([str, str, str, str.upper]), ["id;first;last\r\n"]
    while len(lines) <= rows:
        given, family = (chance.choice(names.split()) for names in chance.choice(languages).split(";"))
        line = case(f"{len(lines)};{given};{family}\r\n")
        if line.encode(codec, "replace").decode(codec) == line:
            lines.append(line)
    return "".join(lines)


def judged(codec, rows):
    """For each list, its verdict and whether that gives the text."""
    chance = random.Random(f"{codec} {rows}")
    for _ in range(LISTS):
        text = name_list(codec, rows, chance)
        verdict = detect(text.encode(codec))
        yield verdict, text_by(verdict, text.encode(codec)) == text


@pytest.mark.parametrize("codec", PAGES)
@pytest.mark.parametrize(("rows", "most_wrong"), [(5, 2), (30, 1), (300, 0)])
def test_lists_are_read_in_one_encoding_and_never_surely_wrong(codec, rows, most_wrong):
    results = list(judged(codec, rows))
    wrong = [(verdict.encoding, verdict.confidence) for verdict, is_right in results if not is_right]
    assert len(wrong) <= most_wrong
    assert all(confidence < SURE for _, confidence in wrong)
    assert [verdict for verdict, _ in results if verdict.parts or verdict.garbled] == []

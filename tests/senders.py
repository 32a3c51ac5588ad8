"""Files of a sender in windows-1250: some that are sure by themselves, and a short one that is not."""

from functools import cache

import bytetell

CZECH = "jméno;město\nJiří Dvořák;Přerov\nŠťastný Václav;Žďár\nRůžena Čechová;Třebíč\nOldřich Němec;Plzeň\n"
MORE = ["Křížek", "Bartoš", "Vlček", "Kovář", "Mašek", "Růžička", "Holeček", "Tůma"]
SHORT_TEXT = "1;Noč\n"
SHORT = SHORT_TEXT.encode("cp1250")  # windows-1252 reads it as Noè


def long_files(codec="cp1250", count=8):
    return {
        f"{number}.csv": f"{CZECH}{name};Brno\n".encode(codec) for number, name in enumerate(MORE[:count])
    }


@cache
def learned(codec="cp1250"):
    profile = "new"
    for data in long_files(codec).values():
        profile = bytetell.detect(data, profile=profile).profile
    return profile


def codes(verdict):
    return [note.code for note in verdict.notes]

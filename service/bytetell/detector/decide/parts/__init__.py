"""Mixed and garbled text: the path of an input's words through several readings. Start at finder.py."""

"""Every encoding: its names, its tables, its decoder and the languages written in it."""

"""Builds the language model from pinned, openly licensed packages. Never imported at run time."""

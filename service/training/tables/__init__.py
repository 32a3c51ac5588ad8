"""Builds the decoding tables: `python -m training.tables`."""

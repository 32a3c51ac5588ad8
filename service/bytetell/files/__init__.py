"""Inputs as users have them: compressed, in archives, in folders and in buckets."""

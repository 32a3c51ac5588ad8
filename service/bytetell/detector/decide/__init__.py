"""From facts to a decision."""

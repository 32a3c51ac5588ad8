"""From facts and a decision to the verdict. Nothing here detects."""

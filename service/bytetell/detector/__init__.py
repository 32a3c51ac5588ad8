"""Bytes in, verdict out. Knows no HTTP, environment or files but its own data."""

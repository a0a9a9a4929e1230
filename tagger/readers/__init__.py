"""Bytes to items: finding files, and reading texts, rows and images."""

"""Stored labels in forms that other programs and people read."""

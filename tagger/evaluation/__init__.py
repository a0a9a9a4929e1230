"""Measures labels and distances against a file of right answers. docs/review.md defines the figures."""

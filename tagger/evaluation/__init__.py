"""Measures labels and distances against a file of right answers. docs/evaluate.md defines the figures."""

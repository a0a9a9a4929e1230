"""The tag database: its schema, and what writes and reads it."""

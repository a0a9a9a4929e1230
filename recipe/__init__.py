"""Makes the data in tagger/data. See recipe/README.md."""

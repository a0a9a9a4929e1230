"""Search by meaning: query expansion, similar items, related terms and chains. See docs/query.md."""

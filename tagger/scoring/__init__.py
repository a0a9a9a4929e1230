"""Terms × vocabulary → labels with evidence. docs/method.md explains each step."""

"""The command line. Its modules import what a command needs only when that command runs."""

"""The `turfbook` command's subcommands."""

"""The geometry of charts, maps and link previews."""

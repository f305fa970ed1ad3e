"""The processes that `turfbook serve` runs."""

"""Battle reports, from the draft to approval and voiding."""

"""The pages, forms and API for battles."""

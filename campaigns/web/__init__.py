"""The pages, forms and API for campaigns."""

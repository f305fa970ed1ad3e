"""The pages, forms and API for gangs."""

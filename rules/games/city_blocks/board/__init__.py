"""The city's grid, its businesses, and what each gang knows of them."""

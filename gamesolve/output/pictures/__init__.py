"""A module per picture, each with a `draw(..., figure)`. Only `files` loads without matplotlib."""

"""Word lists as packed arrays: reading, cleaning and describing them."""

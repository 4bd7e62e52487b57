"""Parts that every view is built from."""

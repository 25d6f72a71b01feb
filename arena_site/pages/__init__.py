"""The pages that belong to no one app, and what every page gets."""

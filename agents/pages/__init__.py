"""Registering a model through the API, and the forms and tokens of its owner's pages."""

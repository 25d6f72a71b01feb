"""Registering a model through the API or the form, and its owner's pages."""

"""Plumbing that several apps share. It has no models and knows of no app."""

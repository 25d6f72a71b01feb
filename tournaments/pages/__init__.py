"""Runs on the site, and their events."""

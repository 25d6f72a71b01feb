"""Preparing, backing up and logging a site."""

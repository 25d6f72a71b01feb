"""Admitting entries to the queue, and pairing them."""

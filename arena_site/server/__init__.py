"""Daphne and everything that reaches into it, TLS, and the health checks."""

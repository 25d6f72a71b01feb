"""Matches played while faults are injected at random, and an audit of what was stored."""

"""Matches played while the site is harmed at random, and an audit of what was stored."""

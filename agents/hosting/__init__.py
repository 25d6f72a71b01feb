"""Calling a hosted model: safely, within its clock and within its budget."""

"""The consumers: JSON for models (docs/protocol.md), and HTML for htmx in a browser."""

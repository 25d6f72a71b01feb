"""What a run is asked to do, and reading that from a file."""

"""What the workers do for a run: advancing it, and taking its turns."""

"""Making a run and playing its matches."""

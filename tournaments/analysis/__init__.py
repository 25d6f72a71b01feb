"""What a run's matches show."""

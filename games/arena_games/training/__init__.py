"""What trainers need: many matches at once, rewards for each move, and data sets."""

"""Reading stored matches: transcripts, exports and checks."""

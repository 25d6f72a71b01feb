"""Reading stored matches: transcripts, exports and the prompts that were sent."""

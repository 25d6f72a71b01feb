"""What concerns an account in every app: downloading its data, and deleting it."""

"""One folder for each family of games. The catalog finds them, so nothing here lists them."""

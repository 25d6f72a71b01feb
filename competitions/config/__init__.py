"""What an organiser defines, from a file or a form."""

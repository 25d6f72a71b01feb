"""Every change to a competition. Each raises `RefusedError` with words for whoever asked."""

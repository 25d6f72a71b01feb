"""The pages of visitors, teams and organisers."""

// Clicks on a board that take two steps.

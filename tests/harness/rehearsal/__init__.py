"""A whole competition on a real site, played by scripted entries of known skill."""

"""Reading a competition: who may see what, how far each entry is, and the data set."""

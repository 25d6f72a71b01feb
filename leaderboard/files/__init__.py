"""Reading the files of results that `arena rate` takes."""

"""Reading tables that people saved, and rating the files of results that `arena rate` takes."""

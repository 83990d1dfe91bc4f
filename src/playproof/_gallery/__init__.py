"""A gallery: runs kept small enough for a repository, and the site that is built from them."""

"""Named word lists: the catalogue, downloads and bootstrapping."""

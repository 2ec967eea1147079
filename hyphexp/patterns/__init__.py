"""Pattern sets: matching, scoring, and pattern files in and out."""

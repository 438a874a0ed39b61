"""Run a job for many settings and seeds, keep what finishes, and report it."""

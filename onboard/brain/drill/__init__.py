"""A drill policy: one table for each role, looked up by the cells in which things are seen."""

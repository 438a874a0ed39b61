"""Videos, charts and maps."""

"""The world for other people's learners: `batched.Worlds` for speed, and `parallel.parallel_env` for PettingZoo."""

"""How this project compiles plain Python with numba, so that one instruction serves many worlds."""

"""One simulator for many worlds at once: branch-free float32 loops over lanes, which numba turns into SIMD."""

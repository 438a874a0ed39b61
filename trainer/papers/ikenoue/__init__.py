"""The experiments of Ikenoue, Asada and Hosoda."""

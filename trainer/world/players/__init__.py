"""The robot's own brain functions, run over lanes. These files move numbers in and out, and decide nothing."""

"""Does a table survive physics that we did not write? Run: python -m benchmarks.mujoco_transfer"""

"""The ways to learn, by name. They are not imported here, so that `--help` does not wait for numba."""

LEARNERS = {
    "reinforce": "trainer.learners.reinforce:Reinforce",
    "async-q": "trainer.learners.async_q:AsyncQ",
    "gaussian": "trainer.learners.gaussian.drill:GaussianDrill",
}
"""For drills."""
SELF_PLAY = "self-play"
"""For matches."""
METHODS = (*LEARNERS, SELF_PLAY)

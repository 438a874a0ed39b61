"""Whether what the robot sees can be the field. These checks need a profile and a `Field`, and know of no player."""

"""The short scenario that `trainer init` writes."""

from trainer.scenarios import MatchScenario, load_scenario


def starter(base: str) -> str:
    scenario = load_scenario(base)
    robot, kicker, dribbler, ball = scenario.robot, scenario.kicker, scenario.dribbler, scenario.ball
    errors, camera = scenario.errors, scenario.camera

    def in_match(text: str) -> str:
        return f"{text}\n" if isinstance(scenario, MatchScenario) else ""

    acceleration = (
        f"acceleration = {robot.acceleration}  # Its top speed, divided by the time that it takes to reach it."
    )
    gyro = f"gyro = {str(robot.gyro).lower()}  # Whether the board reports one."
    powers = f"powers = {kicker.powers}  # How many strengths of kick it has."
    grip = (
        f"grip = {list(dribbler.grip)}  # The least and most acceleration, sideways or backward, that loses the ball."
    )
    fps = f"fps = {camera.fps:g}  # Frames a second, as `onboard bench` measures them."
    sight = f"robot_sight = {camera.robot_sight}  # How far away it sees other robots."
    radio = (
        f"[radio]\nrate = {scenario.radio.rate:g}  # Messages a second between the robots. With no radio, write 0.\n"
    )
    band = f"marker_height = {camera.marker_height}  # The middle of the teammate's coloured band.\n"
    dribbler_table = f"""
[dribbler]
half_angle_deg = {dribbler.half_angle_deg:g}  # How far off ahead it still catches a rolled ball.
catch_speed = {dribbler.catch_speed}  # The fastest ball that it catches.
{in_match(grip)}"""
    return f"""\
# Our robot, in metres, seconds and radians. docs/reference/scenario.md says how to measure each number.
# Whatever is not here comes from the base. To see all of it: trainer init --base {base} --full all.toml
base = "{base}"

[robot]
radius = {robot.radius}
drive = "{robot.drive}"
speed = {robot.speed}  # Time it over a taped metre, from a flying start.
turn_rate = {robot.turn_rate}  # 31.4 divided by the seconds that five spins take.
lag = {robot.lag}  # How far it coasts after a stop command, divided by its speed.
{in_match(acceleration)}{in_match(gyro)}
[kicker]
speed = {kicker.speed}  # The ball's speed at full power, from a standstill.
carry = {kicker.carry}  # What a kick at full tilt adds to that, divided by the robot's speed.
recharge = {kicker.recharge}  # The shortest time between two kicks.
{in_match(powers)}{dribbler_table if dribbler.catch_speed else ""}
[ball]  # It slows by friction + drag * speed.
friction = {ball.friction}
drag = {ball.drag}

[camera]
calibrated_range = {camera.calibrated_range}  # Where your range calibration ends; 25 is for one that covers the field.
{band if camera.band else ""}{in_match(fps)}{in_match(sight)}
{in_match(radio)}[errors]  # Be pessimistic: a policy trained on a perfect robot fails on a real one.
delay_ticks = {list(errors.delay_ticks)}  # From light to wheels, in thirtieths of a second.
speed = {errors.speed}  # Plus or minus this share, as the battery drains.
kick = {errors.kick}  # The same, for the kick.
bearing_deg = {errors.bearing_deg}  # How far a bearing jumps, either way, from frame to frame.
range = {errors.range}  # The same for a range, as a share of it.
"""

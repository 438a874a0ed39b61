// The field from above. The truth is solid, and a robot's belief is dashed.

const TEAM_COLOURS = ["#eb6edc", "#78dceb"];
const [WHITE, DARK, ORANGE] = ["#f5f5f5", "#1c1e20", "#ff7814"];
const ARROW_SECONDS = 0.3;

class FieldView {
  constructor(canvas, recording) {
    const { field } = recording;
    Object.assign(this, { canvas, recording, pen: canvas.getContext("2d") });
    this.halfX = field.length / 2 + Math.max(field.margin, field.goal_depth);
    this.halfY = field.width / 2 + field.margin;
    canvas.style.setProperty("--shape", this.halfX / this.halfY);
  }

  placeOf(click) {
    const scale = (2 * this.halfX) / this.canvas.clientWidth;
    return { x: click.offsetX * scale - this.halfX, y: this.halfY - click.offsetY * scale };
  }

  draw(truth, belief, chosen) {
    const { canvas, pen, recording } = this;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const scale = width / (2 * this.halfX);
    [canvas.width, canvas.height] = [width, Math.round(2 * this.halfY * scale)];
    pen.setTransform(scale, 0, 0, -scale, width / 2, canvas.height / 2);
    this.pixel = Math.max(devicePixelRatio, width / 600) / scale;
    const lost = !truth.ball && "end" in belief && !belief.pose;
    if (!lost) this.drawField();
    for (const [number, robot] of Object.entries(truth.robots ?? {})) {
      this.drawRobot(robot, recording.robots[number], Number(number) === chosen);
    }
    if (truth.ball) this.disc(truth.ball, Math.max(recording.ballRadius, 4 * this.pixel), ORANGE);
    if (belief.pose) this.drawBelief(belief, belief.pose, chosen, Boolean(truth.ball));
    else if (lost) this.drawBelief(belief, { x: 0, y: 0, heading: 0 }, chosen, false);
  }

  drawField() {
    const { pen } = this;
    const { field } = this.recording;
    const [x, y, line] = [field.length / 2, field.width / 2, Math.max(field.line_width, this.pixel)];
    pen.fillStyle = "#30803e";
    pen.fillRect(-x - field.margin, -this.halfY, 2 * (x + field.margin), 2 * this.halfY);
    [pen.strokeStyle, pen.lineWidth] = ["#cfe3d2", line];
    pen.strokeRect(line / 2 - x, line / 2 - y, 2 * x - line, 2 * y - line);
    for (const [end, colour] of [[1, "#f0d728"], [-1, "#1e6edc"]]) {
      pen.fillStyle = colour;
      pen.fillRect(end * x, -field.goal_width / 2, end * field.goal_depth, field.goal_width);
      if (!field.area_length) continue;
      const [front, side] = [end * (x - field.area_length + line / 2), (field.area_width - line) / 2];
      pen.beginPath();
      pen.moveTo(end * x, side);
      pen.arcTo(front, side, front, 0, field.area_corner);
      pen.arcTo(front, -side, end * x, -side, field.area_corner);
      pen.lineTo(end * x, -side);
      pen.stroke();
    }
    this.ring({ x: 0, y: 0 }, field.centre_circle / 2, "#1f5429", []);
  }

  drawRobot(place, robot, chosen) {
    const { pen } = this;
    const { radius } = this.recording;
    this.disc(place, radius, TEAM_COLOURS[robot.team]);
    if (chosen) this.ring(place, radius, DARK, []);
    this.line(ahead(place, 0.5 * radius), ahead(place, radius), DARK);
    pen.save();
    pen.translate(place.x, place.y);
    pen.scale(radius / 20, -radius / 20);
    Object.assign(pen, { font: "bold 19px sans-serif", textAlign: "center", textBaseline: "middle", fillStyle: DARK });
    pen.fillText(robot.number, 0, 1);
    pen.restore();
  }

  drawBelief(belief, pose, chosen, besideTruth) {
    const { radius, ballRadius, robots } = this.recording;
    const { team } = robots[chosen];
    if (!besideTruth) this.drawRobot(pose, robots[chosen], false);
    this.ring(pose, radius, WHITE);
    this.line(ahead(pose, 0.6 * radius), ahead(pose, 1.2 * radius), WHITE);
    if (belief.mate) this.ring(belief.mate, 1.15 * radius, TEAM_COLOURS[team]);
    for (const opponent of listOf(belief.opponents)) this.ring(opponent, 1.15 * radius, TEAM_COLOURS[1 - team]);
    if (belief.ball) {
      if (!besideTruth) this.disc(belief.ball, Math.max(ballRadius, 4 * this.pixel), ORANGE);
      this.ring(belief.ball, ballRadius + 4 * this.pixel, WHITE);
      this.arrow(belief.ball, belief.ball.vx ?? 0, belief.ball.vy ?? 0, ORANGE);
    }
    const { forward, left } = belief.drive;
    const [cos, sin] = [Math.cos(pose.heading), Math.sin(pose.heading)];
    this.arrow(pose, forward * cos - left * sin, forward * sin + left * cos, WHITE, radius);
  }

  disc({ x, y }, radius, colour) {
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.pen.fillStyle = colour;
    this.pen.fill();
  }

  ring({ x, y }, radius, colour, dashes = [4, 3]) {
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.stroke(colour, dashes);
  }

  line(from, to, colour) {
    this.pen.beginPath();
    this.pen.moveTo(from.x, from.y);
    this.pen.lineTo(to.x, to.y);
    this.stroke(colour, []);
  }

  arrow({ x, y }, vx, vy, colour, start = 0) {
    const [from, speed] = [{ x, y, heading: Math.atan2(vy, vx) }, Math.hypot(vx, vy)];
    if (speed < 0.1) return;
    const tip = ahead(from, start + speed * ARROW_SECONDS);
    this.line(ahead(from, start), tip, colour);
    for (const turn of [-2.6, 2.6]) this.line(tip, ahead({ ...tip, heading: from.heading + turn }, 7 * this.pixel), colour);
  }

  stroke(colour, dashes) {
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: 1.6 * this.pixel });
    this.pen.setLineDash(dashes.map((length) => length * this.pixel));
    this.pen.stroke();
  }
}

function ahead({ x, y, heading }, distance) {
  return { x: x + distance * Math.cos(heading), y: y + distance * Math.sin(heading) };
}

const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

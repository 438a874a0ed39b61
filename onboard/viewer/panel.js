// One robot's belief, action and reasons in words. Text goes in as text, never as markup.

const byId = (id) => document.getElementById(id);
const signed = (value, digits = 2) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(digits);
const degrees = (angle) => Math.round((Math.atan2(Math.sin(angle), Math.cos(angle)) * 180) / Math.PI);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function beliefRows(belief, truth, chosen) {
  if (!("end" in belief)) return [];
  const own = truth.robots?.[chosen];
  const place = (thing) => `${signed(belief.end * thing.x)}, ${signed(belief.end * thing.y)}`;
  const heading = (pose) => `${degrees(pose.heading + (belief.end < 0 ? Math.PI : 0))}°`;
  const row = (name, believed, real, missing) => [
    name,
    !believed ? missing : belief.pose ? place(believed) : `${Math.hypot(believed.x, believed.y).toFixed(2)} m away`,
    real ? place(real) : "",
    believed && real && belief.pose ? `${Math.round(100 * distance(believed, real))} cm` : "",
  ];
  // Beliefs have no names, so each true opponent takes the nearest one that is left.
  const believed = listOf(belief.opponents);
  const real = [chosen ^ 2, chosen ^ 3].map((number) => truth.robots?.[number]).filter(Boolean);
  const gap = (thing) => Math.min(...believed.map((other) => distance(thing, other)));
  const opponents = real.sort((one, other) => gap(one) - gap(other) || 0).map((thing) => {
    believed.sort((one, other) => distance(thing, one) - distance(thing, other));
    return row("Opponent", believed.shift(), thing, "unseen");
  });
  return [
    row("Itself", belief.pose, own, "lost"),
    ["Heading", belief.pose ? heading(belief.pose) : "lost", own ? heading(own) : "",
      belief.pose && own ? `${Math.abs(degrees(belief.pose.heading - own.heading))}°` : ""],
    row("Ball", belief.ball, truth.ball, "lost"),
    ["Ball seen", belief.held ? "held" : belief.ball ? `${belief.ball.age.toFixed(1)} s ago` : "no", "", ""],
    row("Teammate", belief.mate, truth.robots?.[chosen ^ 1], "gone"),
    ...opponents,
    ...believed.map((thing) => row("Opponent", thing)),
  ];
}

function driveWords({ forward, left, turn, kick, armed, dribble }) {
  const extras = [kick && "kick", armed && "kicker armed", dribble && "dribbler on"].filter(Boolean);
  return [`Forward ${signed(forward)} m/s`, `left ${signed(left)} m/s`, `turn ${signed(turn)} rad/s`, ...extras].join(", ");
}

function choiceParts({ chosen, runnerUp, amount, votes }) {
  return [
    element("h3", "", element("b", "", chosen), ` beat “${runnerUp}” by ${amount.toFixed(1)}`),
    ...listOf(votes).map((vote) =>
      element("p", vote.amount < 0 ? "vote against" : "vote", element("b", "", signed(vote.amount, 1)), vote.words)),
  ];
}

function showRobot(belief, truth, chosen) {
  const rows = beliefRows(belief, truth, chosen).map(([name, believed, ...rest]) =>
    element("tr", "", element("th", "", name), element("td", "", believed), ...rest.map((text) => element("td", "truth", text))));
  byId("beliefs").replaceChildren(...rows);
  byId("action").textContent = belief.action ?? listOf(belief.choices).map((choice) => choice.chosen).join(", ");
  byId("drive").textContent = belief.drive ? driveWords(belief.drive) : "";
  byId("why").hidden = !belief.choices;
  byId("choices").replaceChildren(...listOf(belief.choices).flatMap(choiceParts));
}

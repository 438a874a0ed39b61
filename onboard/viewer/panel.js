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

function beliefRows(mind, truth, chosen) {
  if (!("end" in mind)) return [];
  const own = truth.robots?.[chosen];
  const place = (thing) => `${signed(mind.end * thing.x)}, ${signed(mind.end * thing.y)}`;
  const heading = (pose) => `${degrees(pose.heading + (mind.end < 0 ? Math.PI : 0))}°`;
  const row = (name, believed, real, missing) => [
    name,
    !believed ? missing : mind.pose ? place(believed) : `${Math.hypot(believed.x, believed.y).toFixed(2)} m away`,
    real ? place(real) : "",
    believed && real && mind.pose ? `${Math.round(100 * distance(believed, real))} cm` : "",
  ];
  // Beliefs have no names, so each true opponent takes the nearest one that is left.
  const believed = listOf(mind.opponents);
  const real = [chosen ^ 2, chosen ^ 3].map((number) => truth.robots?.[number]).filter(Boolean);
  const gap = (thing) => Math.min(...believed.map((other) => distance(thing, other)));
  const opponents = real.sort((one, other) => gap(one) - gap(other) || 0).map((thing) => {
    believed.sort((one, other) => distance(thing, one) - distance(thing, other));
    return row("Opponent", believed.shift(), thing, "unseen");
  });
  return [
    row("Itself", mind.pose, own, "lost"),
    ["Heading", mind.pose ? heading(mind.pose) : "lost", own ? heading(own) : "",
      mind.pose && own ? `${Math.abs(degrees(mind.pose.heading - own.heading))}°` : ""],
    row("Ball", mind.ball, truth.ball, "lost"),
    ["Ball seen", mind.held ? "held" : mind.ball ? `${mind.ball.age.toFixed(1)} s ago` : "no", "", ""],
    row("Teammate", mind.mate, truth.robots?.[chosen ^ 1], "gone"),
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

function showMind(mind, truth, chosen) {
  const rows = beliefRows(mind, truth, chosen).map(([name, believed, ...rest]) =>
    element("tr", "", element("th", "", name), element("td", "", believed), ...rest.map((text) => element("td", "truth", text))));
  byId("beliefs").replaceChildren(...rows);
  byId("action").textContent = mind.action ?? listOf(mind.choices).map((choice) => choice.chosen).join(", ");
  byId("drive").textContent = mind.drive ? driveWords(mind.drive) : "";
  byId("why").hidden = !mind.choices;
  byId("choices").replaceChildren(...listOf(mind.choices).flatMap(choiceParts));
}

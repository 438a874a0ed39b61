// The clock, and the controls that move it.

const LEAD_UP_SECONDS = 2;
const CALL_SECONDS = 2;

const recording = await loadRecording();
const { robots, events, teams, truth } = recording;
const steps = robots[0].track.times;
const hasTruth = teams.length > 0;
const view = new FieldView(byId("field"), recording);
let [time, chosen, playing] = [steps[0], 0, false];

const stepAt = (moment) => robots[0].track.indexAt(moment);
const minutes = (seconds) => `${Math.floor(seconds / 60)}:${(Math.floor((seconds % 60) * 10 + 0.01) / 10).toFixed(1).padStart(4, "0")}`;
const listed = () => events.filter((event) => event.goal || !byId("goals-only").checked);
// The referee moves things at once, so a jump lands a little before the call, where its cause can still be seen.
const stepBefore = (event) => stepAt(event.time - (hasTruth ? LEAD_UP_SECONDS : 0));

function show() {
  const [now, belief] = [truth.at(time), robots[chosen].track.at(time)];
  view.draw(now, belief, chosen);
  showRobot(belief, truth.at(belief.time), chosen);
  byId("scrub").value = stepAt(time);
  byId("score").textContent = hasTruth ? `${now.goals[0]} : ${now.goals[1]}` : "";
  byId("clock").textContent = minutes(hasTruth ? now.clock : time);
  const call = events.findLast((event) => event.time <= time + 0.0005);
  byId("call").textContent = call && time - call.time < CALL_SECONDS ? call.text : "";
  byId("play").textContent = playing ? "Pause" : "Play";
  [...byId("robots").children].forEach((button, number) => button.setAttribute("aria-pressed", number === chosen));
}

function goToStep(step) {
  [time, playing] = [steps[Math.min(Math.max(step, 0), steps.length - 1)], false];
  show();
}

function jump(direction) {
  const onward = listed().map(stepBefore).filter((step) => direction * (step - stepAt(time)) > 0);
  if (onward.length) goToStep(onward.at(direction > 0 ? 0 : -1));
}

function playOrPause() {
  if (playing) return goToStep(stepAt(time));
  if (time >= steps.at(-1)) time = steps[0];
  const run = (playing = {});
  let before;
  requestAnimationFrame(function advance(now) {
    if (playing !== run) return;
    time += (Math.min(now - (before ?? now), 200) / 1000) * Number(byId("speed").value);
    before = now;
    if (time >= steps.at(-1)) return goToStep(steps.length - 1);
    show();
    requestAnimationFrame(advance);
  });
}

function choose(number) {
  chosen = number;
  show();
}

function fillPage() {
  document.title = recording.title;
  document.body.classList.toggle("no-truth", !hasTruth);
  [byId("home").textContent, byId("away").textContent] = hasTruth ? teams : [recording.title, ""];
  byId("legend").textContent = recording.legend;
  byId("key").textContent = `${hasTruth ? "Dashed rings show where the robot believes things are." : "A log does not have the true positions, so this shows only what the robot believed."}
    The white arrow is its command. Positions are x, y in metres, with +x toward the goal that it attacks.`;
  byId("scrub").max = steps.length - 1;
  robots.forEach((robot, number) => {
    const button = byId("robots").appendChild(element("button", `team-${robot.team}`, robot.name));
    button.onclick = () => choose(number);
  });
  for (const event of events) {
    const button = element("button", "", element("time", "", event.when), " ", event.text);
    button.onclick = () => {
      goToStep(stepBefore(event));
      byId("stage").scrollIntoView({ block: "nearest" });
    };
    byId("events").append(element("li", event.goal ? "goal" : "", button));
    if (hasTruth && !event.goal) continue;
    const scorer = hasTruth && Number(truth.at(event.time).goals[1] > truth.at(event.time - 0.002).goals[1]);
    const mark = byId("marks").appendChild(element("i", hasTruth ? `team-${scorer}` : ""));
    mark.style.left = `${(100 * stepAt(event.time)) / steps.length}%`;
  }
}

function listen() {
  const actions = {
    play: playOrPause,
    back: () => goToStep(stepAt(time) - 1),
    forward: () => goToStep(stepAt(time) + 1),
    earlier: () => jump(-1),
    later: () => jump(1),
  };
  const keys = { " ": "play", arrowleft: "back", arrowright: "forward", p: "earlier", n: "later" };
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  document.onkeydown = (key) => {
    const action = actions[keys[key.key.toLowerCase()]];
    const controlsOwn = key.key === " " && key.target.matches("button, select, [type=checkbox]");
    if (!action || controlsOwn || key.ctrlKey || key.metaKey || key.altKey) return;
    key.preventDefault();
    action();
  };
  byId("scrub").oninput = () => goToStep(Number(byId("scrub").value));
  byId("goals-only").onchange = () => byId("events").classList.toggle("goals-only", byId("goals-only").checked);
  byId("field").onclick = (click) => {
    const near = ([, robot]) => distance(robot, view.placeOf(click)) < 1.5 * recording.radius;
    const [number] = Object.entries(truth.at(time).robots ?? {}).find(near) ?? [chosen];
    choose(Number(number));
  };
  window.onresize = show;
}

fillPage();
listen();
byId("notice").hidden = true;
document.querySelector("main").hidden = false;
show();

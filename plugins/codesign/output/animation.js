// Draws `scene` on the canvas, far shapes first.
const [view, play, menu, slider, clock] =
  ["view", "play", "motion", "time", "clock"].map((id) => document.getElementById(id));
const pen = view.getContext("2d");
let motion, centre, scale, time = 0, playing = true, yaw = 0.9, pitch = 0.4, before;

const cross = (a, b) =>
  [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

function place(pose, point) {
  const axis = pose.slice(4), twice = cross(axis, point).map((v) => 2 * v), more = cross(axis, twice);
  return point.map((v, i) => pose[i] + v + pose[3] * twice[i] + more[i]);
}

function project(point) {
  const [x, y, z] = point.map((v, i) => v - centre[i]);
  const across = y * Math.cos(yaw) - x * Math.sin(yaw), near = x * Math.cos(yaw) + y * Math.sin(yaw);
  const up = z * Math.cos(pitch) - near * Math.sin(pitch);
  const depth = near * Math.cos(pitch) + z * Math.sin(pitch);
  return [view.width / 2 + across * scale, view.height / 2 - up * scale, depth];
}

function hull(points) {
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const half = (run) => run.reduce((kept, p) => {
    for (let a, b; kept.length > 1 && ([a, b] = kept.slice(-2)) &&
      (b[0] - a[0]) * (p[1] - a[1]) <= (b[1] - a[1]) * (p[0] - a[0]);) kept.pop();
    return [...kept, p];
  }, []);
  return [...half(sorted), ...half(sorted.reverse())];
}

function trace(points, colour, width, filled) {
  pen.beginPath();
  points.forEach(([x, y], i) => pen.lineTo(x + 0.01 * (i % 2), y));
  pen.lineCap = pen.lineJoin = "round";
  pen.strokeStyle = pen.fillStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
  if (filled) pen.fill();
}

function choose() {
  motion = scene.motions[menu.selectedIndex];
  const outline = scene.shapes.flatMap((s) => s.points.map((p) => place(motion.frames[0][s.body], p)));
  const points = [...motion.targets.flat(), ...outline];
  const [low, high] = [Math.min, Math.max].map((end) => [0, 1, 2].map((i) => end(...points.map((p) => p[i]))));
  low[2] = 0;
  centre = low.map((v, i) => (v + high[i]) / 2);
  scale = 0.9 * view.height / Math.hypot(...low.map((v, i) => high[i] - v));
  slider.max = motion.frames.length - 1;
  time = 0;
}

function draw(now) {
  if (playing) time = (time + (now - (before ?? now)) / 1000) % (motion.frames.length * motion.period);
  before = now;
  const frame = Math.min(Math.floor(time / motion.period + 1e-6), motion.frames.length - 1);
  slider.value = frame;
  clock.value = `${time.toFixed(1)} s`;
  pen.clearRect(0, 0, view.width, view.height);
  const [x, y] = centre.map((v) => Math.round(v * 5) / 5);
  for (let k = -1; k < 1.01; k += 0.2) {
    trace([[x + k, y - 1, 0], [x + k, y + 1, 0]].map(project), "#dde2e8", 2);
    trace([[x - 1, y + k, 0], [x + 1, y + k, 0]].map(project), "#dde2e8", 2);
  }
  const shapes = scene.shapes.map((shape) => {
    const world = shape.points.map((point) => place(motion.frames[frame][shape.body], point));
    const points = world.map(project), width = 2 * shape.radius * scale;
    trace(hull(world.map(([x, y]) => project([x, y, 0]))), "#d3d9e0", width + 1, true);
    const depth = points.reduce((sum, p) => sum + p[2], 0) / points.length + shape.radius;
    return { ...shape, outline: hull(points), width, depth };
  });
  for (const { outline, width, colour } of shapes.sort((a, b) => a.depth - b.depth)) {
    trace(outline, `rgb(${colour.map((v) => v * 0.55)})`, width + 4, true);
    trace(outline, `rgb(${colour})`, width + 0.1, true);
  }
  motion.targets[frame].forEach((target, hand) => {
    trace(motion.targets.map((each) => project(each[hand])), "#f2994a", 3);
    trace([target, target].map(project), "#d9480f", 16);
  });
  requestAnimationFrame(draw);
}

menu.onchange = choose;
play.onclick = () => { playing = !playing; play.textContent = playing ? "Pause" : "Play"; };
slider.oninput = () => { time = slider.value * motion.period; if (playing) play.onclick(); };
view.onpointermove = (event) => {
  if (!event.buttons) return;
  yaw -= event.movementX / 150;
  pitch = Math.min(Math.max(pitch + event.movementY / 150, 0), 1.5);
};
choose();
requestAnimationFrame(draw);

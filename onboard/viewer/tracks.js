// Unpacks what recording.py packed.

async function loadRecording() {
  const bytes = Uint8Array.from(atob(document.getElementById("data").textContent), (letter) => letter.charCodeAt(0));
  const recording = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  recording.truth = new Track(recording.truth, recording.texts);
  for (const robot of recording.robots) robot.track = new Track(robot.track, recording.texts);
  return recording;
}

class Track {
  constructor({ length, columns }, texts) {
    this.texts = texts;
    this.columns = Object.entries(columns).map(([name, column]) => {
      const values = new Float64Array(length).fill(NaN);
      let row = 0;
      let sum = 0;
      column.gaps.forEach((gap, n) => {
        row += gap;
        values[row] = column.texts ? column.texts[n] : (sum += column.changes[n]) * column.step;
      });
      return { path: name.split("."), isText: Boolean(column.texts), values };
    });
    this.times = this.columns[0]?.values ?? [];
  }

  // The last row at or before this time.
  indexAt(time) {
    let [low, high] = [0, this.times.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.times[middle] <= time + 0.0005) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  at(time) {
    const [row, index] = [{}, this.indexAt(time)];
    for (const { path, isText, values } of this.columns) {
      if (Number.isNaN(values[index])) continue;
      const parent = path.slice(0, -1).reduce((object, name) => (object[name] ??= {}), row);
      parent[path.at(-1)] = isText ? this.texts[values[index]] : values[index];
    }
    return row;
  }
}

const listOf = (numbered) => Object.values(numbered ?? {});

// Seeded tests of the page's clock and of its corrections of beats. The views are tested in a browser, by tests/page.

import assert from "node:assert/strict";
import { test } from "node:test";

import { runnerImport } from "vite";

const load = async (path) => (await runnerImport(`./src/${path}.ts`)).module;
const { OffsetEstimate } = await load("link/clock");
const { FrameBuffer } = await load("link/frames");
const { Grid } = await load("edit/grid");
const { dragged, resampled, tapped } = await load("edit/corrections");

function seeded(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

/** 200 beats whose tempo wanders by a few percent. */
function wandering(random, metre) {
  const [period, phase] = [0.35 + 0.4 * random(), 6 * random()];
  let seconds = random();
  const row = (_, beat) => [(seconds += period * (1 + 0.03 * Math.sin(phase + beat / 20))), (beat % metre) + 1, 0];
  return new Grid(0, Array.from({ length: 200 }, row));
}

test("the clock's offset is within 2 ms on a network that holds most pings up, while the clocks drift apart", () => {
  const [random, estimate] = [seeded(1), new OffsetEstimate()];
  const delay = () => 0.001 + (random() < 0.5 ? 0.2 : 0.001) * random();
  const offsetAt = (time) => 1000 + 50e-6 * time;
  for (let sent = 0; sent < 3600; sent += 0.25) {
    const answered = sent + delay();
    const offset = estimate.add(sent, answered + offsetAt(answered), answered + delay());
    // Now and then no quick trip is among those that are kept.
    if (sent > 8 && sent % 60 === 0) assert.ok(Math.abs(offset - offsetAt(sent)) < 0.002, `at ${sent} s`);
  }
});

test("poses are blended from pip to pip but not across a seek, and stand still after the last", () => {
  const frame = (due, pip) => ({ due, pip, seconds: pip / 100, song: 0, revision: 0, isPlaying: true });
  const frames = new FrameBuffer();
  frames.add([frame(0, 0), frame(0.01, 1), frame(0.02, 2), frame(0.03, 3)]);
  frames.add([frame(0.02, 500), frame(0.03, 501)]);
  const seen = [0.005, 0.015, 0.025, 9]
    .map((it) => frames.at(it))
    .map((it) => [it.from.pip, it.to.pip, +it.seconds.toFixed(3)]);
  assert.deepEqual(seen, [
    [0, 1, 0.005],
    [1, 1, 0.015],
    [500, 501, 5.005],
    [501, 501, 5.01],
  ]);
});

test("any correction gives rising beats from a bar line within the song", () => {
  const random = seeded(2);
  for (let round = 0; round < 500; round++) {
    const grid = wandering(random, 3 + (round % 3));
    const [first, gap] = [20 * random(), 0.25 + random()];
    for (const beats of [
      resampled(grid, [0.5, 1, 2][round % 3], [-1, 0, 0.5, 1][round % 4], grid.metre, -random()),
      dragged(grid, Math.floor(200 * random() ** 3), 100 * random() - 20),
      tapped(
        grid,
        [0, 1, 2, 3].map((it) => first + it * gap),
      ),
    ]) {
      assert.ok(beats[0][0] >= 0 && beats[0][1] === 1 && beats.length > 40, `round ${round}`);
      assert.ok(
        beats.slice(1).every(([seconds], index) => seconds > beats[index][0]),
        `round ${round}`,
      );
    }
  }
});

test("rough taps at another rate or phase land on the beats that were heard", () => {
  const random = seeded(3);
  for (let round = 0; round < 500; round++) {
    const [grid, step, start] = [wandering(random, 4), [0.5, 1, 1.5, 2][round % 4], Math.floor(100 * random()) / 2];
    const truth = Array.from({ length: 8 }, (_, it) => grid.secondsAt(start + it * step));
    const beats = tapped(
      grid,
      truth.map((it) => it + 0.05 * (random() - 0.5)),
    );
    const first = beats.findIndex(([seconds]) => Math.abs(seconds - truth[0]) < 1e-6);
    assert.equal(beats[first]?.[1], 1, `round ${round}`);
    assert.ok(Math.abs(beats[first + 7][0] - truth[7]) < 1e-6, `round ${round}`);
  }
});

// The lab as a user meets it: the built file, opened from the disk.
import { readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";

export { expect };
export const address = new URL("../../build/lab/index.html", import.meta.url);

export const red = "#ff0000";
export const green = "#00c000";
/** They meet at time 2. */
export const twoBalls = {
  title: "Two balls",
  domain: { min: [-4, -3], max: [8, 3] },
  bodies: [
    { name: "red", radius: 0.5, position: [0, 0], velocity: [1, 0], color: red },
    { name: "green", radius: 0.5, position: [3, 0], color: green },
  ],
};

class Lab {
  constructor(readonly page) {}

  button = (name) => this.page.getByRole("button", { name, exact: true });
  tab = (name) => this.page.getByRole("tab", { name }).click();
  lane = (law) => this.page.getByRole("region", { name: law, exact: true });
  canvas = (lane = 0) => this.page.getByRole("application").nth(lane);
  title = () => this.page.locator("#title");
  time = async () => Number((await this.page.getByRole("timer").textContent()).replace("−", "-"));

  async pause() {
    if (await this.button("Pause").isVisible()) await this.button("Pause").click();
  }

  async example(title) {
    await this.button("Gallery").click();
    await this.page.getByRole("dialog").getByText(title, { exact: true }).click();
    await expect(this.title()).toHaveText(title);
  }

  async choose(name, contents) {
    await this.page
      .locator("input[type=file]")
      .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(contents) });
  }

  async open(scene) {
    await this.choose("scene.json", JSON.stringify(scene));
    await expect(this.title()).toHaveText(scene.title);
  }

  /** As the JSON pane shows it. */
  async scene() {
    await this.tab("JSON");
    await this.drawn();
    return JSON.parse(await this.page.getByLabel("Scene as JSON").inputValue());
  }

  body = async (name) => (await this.scene()).bodies.find((body) => body.name === name);
  drawn = () =>
    this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

  async scrub(share, time) {
    await this.page.getByRole("slider", { name: "Time" }).fill(String(share));
    if (time !== undefined) await expect.poll(this.time).toBeCloseTo(time, 2);
  }

  /** The middle and the width of all that has this colour, in the page's pixels. */
  async find(color, lane = 0) {
    await this.drawn();
    return this.canvas(lane).evaluate((canvas, color) => {
      const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const wanted = [1, 3, 5].map((place) => parseInt(color.slice(place, place + 2), 16));
      let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
      for (let k = 0; k < data.length / 4; k++) {
        if (wanted.some((part, channel) => Math.abs(data[4 * k + channel] - part) > 3)) continue;
        [left, right] = [Math.min(left, k % width), Math.max(right, (k % width) + 1)];
        [top, bottom] = [Math.min(top, Math.floor(k / width)), Math.floor(k / width) + 1];
      }
      const box = canvas.getBoundingClientRect();
      const ratio = box.width / width;
      if (left > right) return null;
      return {
        x: box.x + (ratio * (left + right)) / 2,
        y: box.y + (ratio * (top + bottom)) / 2,
        width: ratio * (right - left),
        right: box.x + ratio * right,
      };
    }, color);
  }

  async picture(lane = 0) {
    await this.drawn();
    return this.canvas(lane).evaluate((canvas) => canvas.toDataURL());
  }

  async drag(from, to, release = true) {
    await this.page.mouse.move(from.x, from.y);
    await this.page.mouse.down();
    await this.page.mouse.move(to.x, to.y, { steps: 5 });
    if (release) await this.page.mouse.up();
  }

  async menu(name) {
    await this.page.getByText("File", { exact: true }).click();
    await this.button(name).click();
  }

  async download(name) {
    const coming = this.page.waitForEvent("download");
    await this.menu(name);
    return readFileSync(await (await coming).path());
  }
}

export const test = base.extend({
  lab: async ({ page }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));
    const lab = new Lab(page);
    await page.goto(address.href);
    await expect(lab.title()).toContainText("break");
    await use(lab);
    expect(faults).toEqual([]);
  },
});

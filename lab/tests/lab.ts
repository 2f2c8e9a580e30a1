// The lab as a user meets it: the built file, opened from the disk.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";

export { expect };
export const address = new URL("../../build/lab/index.html", import.meta.url);

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const distance = ([x, y], [u, v]) => Math.hypot(x - u, y - v);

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

  /** What "Save the scene" gives, without the menu or the disk. */
  text = () => this.caught(() => this.page.locator("#save-scene").dispatchEvent("click")).then(String);
  scene = async () => JSON.parse(await this.text());
  slider = (name) => this.page.getByRole("slider", { name, exact: true });
  box = (name) => this.page.getByLabel(name, { exact: true }).filter({ visible: true });
  pane = () => this.page.getByLabel("Scene as JSON");
  alert = () => this.page.getByRole("alert");

  async type(text) {
    await this.tab("JSON");
    await this.pane().click();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(text);
  }

  async enter(name, value) {
    await this.box(name).fill(String(value));
    await this.box(name).press("Enter");
  }

  /** Once the address bar has followed `change`. */
  async reloadAfter(change) {
    const entry = () => this.page.evaluate(() => `${location.hash}${history.state?.length}`);
    const before = await entry();
    await change();
    await expect.poll(entry).not.toBe(before);
    await this.page.waitForTimeout(400);
    await this.page.reload();
    await expect(this.canvas()).toBeVisible();
  }

  /** Opens a scene that has the two balls, and gives the pixel of any place. */
  async openWithScale(scene = twoBalls) {
    await this.open(scene);
    const [origin, other] = [await this.find(red), await this.find(green)];
    const unit = (other.x - origin.x) / 3;
    return (x, y) => ({ x: origin.x + unit * x, y: origin.y - unit * y });
  }

  click = ({ x, y }) => this.page.mouse.click(x, y);

  /** The bytes of the file that `save` offers. */
  async caught(save) {
    await this.page.evaluate(() => {
      const { createObjectURL } = URL;
      const { click } = HTMLAnchorElement.prototype;
      HTMLAnchorElement.prototype.click = () => void (HTMLAnchorElement.prototype.click = click);
      window.offered = new Promise(
        (give) => (URL.createObjectURL = (blob) => ((URL.createObjectURL = createObjectURL), give(blob), "")),
      );
    });
    await save();
    const encoded = await this.page.evaluate(async () => {
      const reader = new FileReader();
      reader.readAsDataURL(await window.offered);
      await new Promise((done) => (reader.onload = done));
      return reader.result;
    });
    return Buffer.from(encoded.split(",")[1], "base64");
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
    // Firefox does not tell Playwright of a download.
    if (this.page.context().browser().browserType().name() === "firefox") return this.caught(() => this.menu(name));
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

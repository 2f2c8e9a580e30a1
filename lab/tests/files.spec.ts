import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { deflateRawSync } from "node:zlib";

import { address, expect, inProject, red, test, twoBalls } from "./lab";

const linkTo = (setup) => `${address.href}#1=${deflateRawSync(JSON.stringify(setup)).toString("base64url")}`;

test("a link holds the whole scene and its laws @short", async ({ lab, page, context, browserName }) => {
  await lab.open({ ...twoBalls, title: "Zwei Bälle, π" });
  await page.getByLabel("Law 2").selectOption("hertz");
  await expect(lab.lane("hertz")).toBeVisible();
  await lab.menu("Copy a link to this scene");
  await expect(page.getByRole("alert")).toContainText("link");
  const [link, scene] = [page.url(), await lab.scene()];
  await page.goto("about:blank");
  await page.goto(link);
  await expect(lab.title()).toHaveText("Zwei Bälle, π");
  await expect(lab.lane("hertz")).toBeVisible();
  expect(await lab.scene()).toEqual(scene);

  // The same file on a static host.
  const server = createServer((_, response) =>
    response.setHeader("content-type", "text/html").end(readFileSync(address)),
  );
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  if (browserName === "chromium") await context.setOffline(false);
  const hosted = await context.newPage();
  await hosted.goto(`http://127.0.0.1:${server.address().port}/${new URL(link).hash}`);
  await expect(hosted.locator("#title")).toHaveText("Zwei Bälle, π");
  server.close();
});

test("a link of format 1 still opens", async ({ lab, page }) => {
  await page.goto(linkTo({ text: JSON.stringify(twoBalls), laws: ["serial"], duration: 4, pace: 1 }));
  await expect(lab.lane("serial")).toContainText("energy 0.5");
  await lab.scrub(1, 4);
});

test("a link that release 0.2.0 wrote opens whole", async ({ lab, page }) => {
  await page.goto(address.href + readFileSync(inProject("tests/released/0.2.0/lab/link.txt"), "utf8").trim());
  await expect(lab.lane("serial")).toBeVisible();
  await expect(lab.box("Duration")).toHaveValue("4");
  await expect(lab.button("Forces")).toHaveAttribute("aria-pressed", "true");
  expect(await lab.text()).toBe('{"title": oops');
  // It was pulled towards 2 with 1 to get there, served again at 2, and struck at 3 by a cue at speed 1.
  for (const [time, x] of [
    [1, 2],
    [2.5, 0],
    [4, (1.73 * 10) / 13],
  ]) {
    await lab.scrub(time / 4, time);
    const { bodies } = JSON.parse(await lab.download("Save this moment as JSON"));
    expect(bodies[0].position?.[0] ?? 0).toBeCloseTo(x, 9);
    expect(bodies[1].spin).toBeCloseTo(3, 9);
  }
});

for (const [kind, link, cause] of [
  ["cut short", linkTo({ text: JSON.stringify(twoBalls), laws: ["serial"] }).slice(0, -20), "cut short"],
  ["foreign", `${address.href}#%%%`, "cannot be opened"],
  ["of an unknown law", linkTo({ text: "{}", laws: ["<b>"] }), "cannot be opened"],
  ["of a bad scene", linkTo({ text: '{"bodies": [{"radius": -1}]}', laws: ["serial"] }), "must be positive"],
  ["of a bad input", linkTo({ text: "{}", laws: ["serial"], inputs: [{ kind: "pull" }] }), "cannot be opened"],
  ["huge", linkTo({ text: " ".repeat(5e7), laws: ["serial"] }), "over 8 MB"],
  ["of too many balls", linkTo({ text: '{"gas": {"count": 1e7, "packing": 0.5}}', laws: ["serial"] }), "at most 20000"],
]) {
  test(`a link that is ${kind} gives a message and the first scene`, async ({ lab, page }) => {
    await page.goto("about:blank");
    await page.goto(link);
    await expect(lab.title()).toContainText("break");
    await expect(page.getByRole("alert")).toContainText(cause);
  });
}

test("a file can be dropped, and a bad one loses nothing", async ({ lab, page }) => {
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["name;x;y;vx;radius\r\none;0;0;1,5;0,5\r\n"], "balls.csv"));
    return transfer;
  });
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(lab.title()).toHaveText("Untitled scene");
  await lab.choose("bad.json", '{"bodies": [');
  await expect(page.getByRole("alert")).toContainText("bad.json, line 1");
  expect((await lab.body("one")).velocity).toEqual([1.5, 0]);
  await lab.button("Mend it here").click();
  await expect(lab.pane()).toHaveText('{"bodies": [');
  await expect(page.locator("#json-error")).toContainText("line 1");
});

test("the scene, the events and the view can be saved", async ({ lab }) => {
  await lab.open(twoBalls);
  expect(JSON.parse((await lab.download("Save the scene as JSON")).toString())).toMatchObject(twoBalls);
  await lab.button("Next impact").click();
  await expect.poll(lab.time).toBe(2);
  expect((await lab.download("Save events as CSV: simultaneous")).toString()).toBe(
    "time,a,b,x,y,nx,ny,impulse\n2,red,green,2.5,0,1,0,1\n",
  );
  const picture = await lab.download("Save the view as a picture");
  const redPixels = await lab.page.evaluate(
    async (bytes) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
      const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
      pen.drawImage(image, 0, 0);
      return new Uint32Array(pen.getImageData(0, 0, image.width, image.height).data.buffer).filter(
        (pixel) => pixel === 0xff0000ff,
      ).length;
    },
    [...picture],
  );
  expect(redPixels).toBeGreaterThan((await lab.find(red)).width ** 2);
});

test("text from a scene is only ever text", async ({ lab, page }) => {
  const markup = '<img src=x onerror="document.title=1"><i>';
  const bodies = [{ ...twoBalls.bodies[0], name: markup }, twoBalls.bodies[1]];
  await lab.open({ ...twoBalls, title: markup, description: markup, bodies });
  await lab.button("Next impact").click();
  await lab.button("Next round").click();
  await expect(page.getByRole("region", { name: "Round under cascade" })).toContainText(markup);
  await lab.choose(`${markup}.json`, JSON.stringify({ [markup]: 1 }));
  await expect(page.getByRole("alert")).toContainText("<img src=x");
  await expect(page.locator("img")).toHaveCount(0);
  await expect(page).toHaveTitle("Carom lab");
});

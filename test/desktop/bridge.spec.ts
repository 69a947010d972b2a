import { expect, test } from "@playwright/test";
import { MOSQUITTO, outsider, startBroker } from "../support/broker.ts";
import { choose, launch, setUpWithRules, shoot } from "../support/desktop.ts";

const LOGIN = { username: "lab", password: "correct-horse-battery" };

test("a researcher turns the bridge on, and sees a message from outside reach a run", async () => {
  test.skip(!MOSQUITTO);
  await using broker = await startBroker({ login: LOGIN });
  await using ear = await outsider(broker.address, LOGIN);
  await using desktop = await launch();
  const { page } = desktop;
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const openTab = async () => {
    await page.getByRole("link", { name: "Connect" }).click();
    await page.getByRole("tab", { name: "MQTT" }).click();
  };
  await page.setViewportSize({ width: 1280, height: 720 });
  await setUpWithRules(page);
  await page.getByRole("textbox", { name: "Replicates", exact: true }).fill("1");

  await openTab();
  await page.getByLabel("Broker's address").fill(broker.address);
  await page.getByLabel("User name").fill(LOGIN.username);
  await press("Test the connection");
  await expect(page.getByText("The broker refused the user name or password.")).toBeVisible();
  await page.getByLabel("Password").fill(LOGIN.password);
  await page.getByLabel("Take messages, interviews and surveys").check();
  await choose(page, "Pace", "A minute each second");
  await press("Test the connection");
  await expect(page.getByText("The broker answers")).toBeVisible();
  await press("Turn on");
  await expect(page.getByRole("status")).toHaveText("Connected");

  await page.goBack();
  await press("Run study");
  await expect.poll(() => ear.heard.some(({ json }) => json.run)).toBe(true);
  const { run } = ear.heard.find(({ json }) => json.run)!.json;
  const reply = await ear.ask("message", { id: "m1", run, agent: 4, text: "The <b>bridge</b> is closed." });
  expect(reply).toMatchObject({ ok: true, applied: true });
  await ear.ask("interview", { id: "i1", run, agent: 4, question: "What have you heard?" });

  await openTab();
  const requests = page.getByRole("table", { name: "Requests from outside" });
  await expect(requests).toContainText("“The <b>bridge</b> is closed.”");
  await expect(requests).toContainText("has been given no model");
  await shoot(page, "mqtt");
  await press("Turn off");
  await expect(page.getByRole("status")).toHaveText("Off");

  await page.goBack();
  await expect(page.getByText("or let a message in from outside")).toBeVisible({ timeout: 60_000 });
  await page.getByRole("tab", { name: "Runs" }).click();
  await expect(page.getByRole("table", { name: "Interventions by hand" })).toContainText("Outside (m1)");
  expect(desktop.errors).toEqual([]);
});

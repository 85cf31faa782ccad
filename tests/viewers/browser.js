// SPDX-License-Identifier: GPL-2.0-only
// node browser.js URL: opens it in headless Chromium, and takes a step for each line of stdin.
//
//   point NAME, click NAME   moves the mouse to the flame graph's frame of that name, or to #ID
//   key KEY                  presses it
//   answer TEXT              is what the next prompt gets
//   await EXPRESSION         waits until it is true
//   print EXPRESSION         prints its value
//
// A script's error, or a dialog that was not expected, is a failure.
"use strict";

const { spawn } = require("child_process");
const fs = require("fs");

const chromium = spawn("chromium-headless-shell", [
	"--no-sandbox", "--remote-debugging-pipe", "--window-size=1200,800", "--user-data-dir=chromium",
	"--host-resolver-rules=MAP * ~NOTFOUND", "--enable-unsafe-swiftshader",
], { stdio: ["ignore", "ignore", fs.openSync("chromium.log", "w"), "pipe", "pipe"] });
const waiting = new Map();
let lastId = 0, sessionId, answer, received = "";

function send(method, params = {}) {
	chromium.stdio[3].write(JSON.stringify({ id: ++lastId, method, params, sessionId }) + "\0");
	return new Promise((resolve) => waiting.set(lastId, resolve));
}

function take({ id, method, params, result, error }) {
	if (error || method === "Runtime.exceptionThrown")
		throw new Error(JSON.stringify(error ?? params));
	if (method === "Page.javascriptDialogOpening") {
		if (params.type !== "prompt" || answer === undefined)
			throw new Error(`an unexpected ${params.type}: ${params.message}`);
		send("Page.handleJavaScriptDialog", { accept: true, promptText: answer });
		answer = undefined;
	}
	waiting.get(id)?.(result);
}

async function evaluate(expression) {
	const { result, exceptionDetails } = await send("Runtime.evaluate", { expression, returnByValue: true });

	if (exceptionDetails)
		throw new Error(`${expression}: ${result.description}`);
	return result.value;
}

async function point(name) {
	const element = name.startsWith("#") ? `document.querySelector("${name}")` : `frame(${JSON.stringify(name)})`;
	const box = await evaluate(`${element}.getBoundingClientRect().toJSON()`);
	const place = { x: box.x + box.width / 2, y: box.y + box.height / 2 };

	await send("Input.dispatchMouseEvent", { type: "mouseMoved", ...place });
	return place;
}

const steps = {
	point,
	async click(name) {
		const place = await point(name);

		for (const type of ["mousePressed", "mouseReleased"])
			await send("Input.dispatchMouseEvent", { type, button: "left", clickCount: 1, ...place });
	},
	key: (key) => send("Input.dispatchKeyEvent", { type: "keyDown", key }),
	answer: (text) => { answer = text; },
	async await(expression) {
		while (!await evaluate(`Boolean(${expression})`))
			await new Promise((resolve) => setTimeout(resolve, 50));
	},
	print: async (expression) => console.log(await evaluate(expression)),
};

// For the expressions: a frame's rectangle, and its width as a share of the window's.
const helpers = `
	var frame = (name) => [...document.querySelectorAll("#frames title")]
		.find((title) => title.textContent.startsWith(name + " (")).nextSibling;
	var share = (name) => Math.round(100 * frame(name).getBoundingClientRect().width / innerWidth);
	var text = (id) => document.getElementById(id).textContent;`;

async function main() {
	const { targetId } = await send("Target.createTarget", { url: "about:blank" });

	({ sessionId } = await send("Target.attachToTarget", { targetId, flatten: true }));
	await send("Page.enable");
	await send("Runtime.enable");
	await send("Page.navigate", { url: process.argv[2] });
	await steps.await(`location.protocol === "file:" && document.readyState === "complete"`);
	await evaluate(helpers);
	for (const line of fs.readFileSync(0, "utf8").split("\n").filter(Boolean)) {
		const [, step, argument] = line.match(/^(\w+) (.*)$/);

		await steps[step](argument);
	}
	chromium.removeAllListeners("exit");
	sessionId = undefined;
	send("Browser.close");
}

chromium.on("exit", () => {
	throw new Error("Chromium has ended: " + fs.readFileSync("chromium.log", "utf8"));
});
chromium.stdio[4].setEncoding("utf8").on("data", (data) => {
	const messages = (received + data).split("\0");

	received = messages.pop();
	messages.forEach((message) => take(JSON.parse(message)));
});
main();

// SPDX-License-Identifier: GPL-2.0-only
// Zoom and search for the SVG that flame-graph.c draws. Names are only ever set as text.
"use strict";

const CHAR_WIDTH = 7.3;
const ROUNDING = 1e-5; // of the percentages in the file
const svg = document.documentElement;
const byId = (id) => document.getElementById(id);

// A parent comes before its children, and a frame before those to its right.
const frames = new Map(Array.from(byId("frames").children, (group) => {
	const [title, rect, label] = group.children;
	const details = title.textContent;

	return [group, {
		group, rect, label, details,
		name: details.slice(0, details.lastIndexOf(" (")),
		x: parseFloat(rect.getAttribute("x")),
		y: parseFloat(rect.getAttribute("y")),
		width: parseFloat(rect.getAttribute("width")),
	}];
}));
const [root] = frames.values();
let zoomed = root;
let pattern = "";

function holds(outer, inner) {
	return outer.y >= inner.y && outer.x <= inner.x + ROUNDING &&
		outer.x + outer.width >= inner.x + inner.width - ROUNDING;
}

function place(frame, x, width, pixels) {
	const room = Math.floor(width / 100 * pixels / CHAR_WIDTH);

	frame.rect.setAttribute("x", x + "%");
	frame.rect.setAttribute("width", width + "%");
	frame.label.setAttribute("x", x + "%");
	frame.label.textContent = room < 4 ? "" :
		frame.name.length < room ? frame.name : frame.name.slice(0, room - 3) + "..";
}

function zoom(target) {
	const scale = 100 / (target.width || 100);
	const pixels = svg.getBoundingClientRect().width;

	zoomed = target;
	byId("reset").classList.toggle("hidden", target === root);
	for (const frame of frames.values()) {
		const inside = holds(target, frame);
		const above = !inside && holds(frame, target);

		frame.group.classList.toggle("hidden", !inside && !above);
		frame.group.classList.toggle("above", above);
		if (inside)
			place(frame, (frame.x - target.x) * scale, frame.width * scale, pixels);
		else if (above)
			place(frame, 0, 100, pixels);
	}
}

// Text that is part of a name, such as "operator[]", stands for itself. Other text is a pattern.
function matcher(text) {
	const literal = (name) => name.includes(text);

	if (Array.from(frames.values()).some((frame) => literal(frame.name)))
		return literal;
	try {
		const regex = new RegExp(text);

		return (name) => regex.test(name);
	} catch {
		return literal;
	}
}

function search(text) {
	const matches = matcher(text);
	let share = 0;
	let countedTo = 0;

	pattern = text;
	for (const frame of frames.values()) {
		const found = text !== "" && frame !== root && matches(frame.name);

		frame.group.classList.toggle("found", found);
		if (found && frame.x >= countedTo - ROUNDING) {
			share += frame.width;
			countedTo = frame.x + frame.width;
		}
	}
	byId("matched").textContent = text === "" ? "" : `Matched: ${share.toFixed(2)}%`;
}

function ask() {
	search(prompt("Search for text or a regular expression:", pattern) ?? pattern);
}

const frameAt = (event) => frames.get(event.target.parentNode);

byId("frames").addEventListener("click", (event) => zoom(frameAt(event) ?? zoomed));
byId("reset").addEventListener("click", () => zoom(root));
byId("search").addEventListener("click", ask);
svg.addEventListener("mouseover", (event) => {
	byId("details").textContent = frameAt(event)?.details ?? "";
});
window.addEventListener("resize", () => zoom(zoomed));
window.addEventListener("keydown", (event) => {
	if (event.key === "/" || (event.key === "f" && (event.ctrlKey || event.metaKey))) {
		event.preventDefault();
		ask();
	} else if (event.key === "Escape") {
		search("");
		zoom(root);
	}
});

svg.setAttribute("width", "100%");
byId("search").classList.remove("hidden");
zoom(root);
// A few deep stacks can make the picture taller than the window, with little at its top.
window.scrollTo(0, root.y);

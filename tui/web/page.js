"use strict";
// Text only ever goes in through textContent, so a name can't be markup.
// A TV's browser may be as old as Chromium 53, so this uses nothing newer than ES2015.

const SILENCE_MS = 10000;
const RETRY_MS = 1500;
const CROWD_FROM = 4;
const HORDE_FROM = 61; // too many for each mark to have its number
const TURN_MINUTES = 10;
const MOST_FLAMES = 6;
// Someone hidden may fight on, so only the GM's settlement says that a fight is over.
const OUTCOMES = { won: "No foe in sight is standing.", lost: "None of the party is standing." };
const byId = (id) => document.getElementById(id);
let scene, stream, probe, timer, lastCall, addressChanged;

// The pin

let pin = { name: "", key: "" };
try {
  pin = { name: localStorage.getItem("mine") || "", key: localStorage.getItem("key") || "" };
} catch (_) { /* a private tab may have no storage */ }

function setPin(name, key) {
  pin = { name, key };
  try {
    localStorage.setItem("mine", name);
    localStorage.setItem("key", key);
  } catch (_) { /* it lasts until the tab closes */ }
}

// The key outlasts a change of name, and the name outlasts the end of a fight.
function pinnedAmong(party) {
  const mine = party.find((one) => one.name === pin.name) || party.find((one) => one.key === pin.key);
  if (mine && (mine.name !== pin.name || mine.key !== pin.key)) setPin(mine.name, mine.key);
  return mine;
}

// Elements

function make(tag, className, content) {
  const element = document.createElement(tag);
  element.className = className;
  if (Array.isArray(content)) content.forEach((child) => element.appendChild(child));
  else element.textContent = content || "";
  return element;
}

// Setting the same text again would have a screen reader repeat it.
function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function fill(id, items) {
  const list = byId(id), section = byId(`${id}-section`);
  list.textContent = "";
  items.forEach((item) => list.appendChild(item));
  if (section) section.hidden = !items.length;
}

function groupsOf(items, keyOf) {
  const groups = new Map();
  items.forEach((one) => {
    if (!groups.has(keyOf(one))) groups.set(keyOf(one), []);
    groups.get(keyOf(one)).push(one);
  });
  return groups;
}

const isUp = (one) => one.name === scene.turn;
const isOut = (one) => one.status !== "active";
const states = (one) => (isUp(one) ? " up" : "") + (isOut(one) ? " out" : "");
const conditions = (one) => (isOut(one) ? [one.status] : []).concat(one.effects);
const collator = new Intl.Collator(undefined, { numeric: true });
const byName = (one, other) => collator.compare(one.name, other.name);
const paragraphs = (lines) => lines.map((line) => make("p", "", line));
const figure = (number) => number.toLocaleString("en");

// The party

function member(one, mine) {
  const bar = make("span", "");
  bar.style.width = `${(100 * one.hp) / one.max_hp}%`;
  const button = make("button", `box${states(one)}${one.hp * 2 <= one.max_hp ? " low" : ""}`, [
    make("span", "top", [make("b", "name", one.name), make("b", "health", `${one.hp}/${one.max_hp}`)]),
    make("span", "detail", conditions(one).join(", ")),
    make("span", "bar", [bar]),
  ]);
  const spoken = [one.name, `${one.hp} of ${one.max_hp} ${scene.hp_word}`].concat(conditions(one));
  button.setAttribute("aria-label", spoken.join(", "));
  button.setAttribute("aria-pressed", one === mine);
  button.dataset.name = one.name;
  button.onclick = () => {
    setPin(one.name, one.key);
    draw();
  };
  return make("li", "", [button]);
}

function spellText(spell) {
  const name = spell.cost ? `${spell.name} (${figure(spell.cost)} PP)` : spell.name;
  if (spell.left === null) return name;
  return spell.left ? `${name} ×${spell.left}` : `${name} (spent)`;
}

function experienceText(card) {
  if (card.xp === null) return "";
  if (!card.next_level_at) return figure(card.xp);
  if (card.xp >= card.next_level_at) return `${figure(card.xp)}, enough for a new level`;
  return `${figure(card.xp)} (next level at ${figure(card.next_level_at)})`;
}

function cardRows(one) {
  const shownAbove = [...one.card.in_hand, ...one.card.worn, ...one.card.supplies];
  const rows = [
    [scene.hp_word === "HP" ? "Hit points" : scene.hp_word, `${one.hp} of ${one.max_hp}`],
    ["Power Points", one.card.power_points],
    ["Armour", one.card.armour],
    ["Effects", conditions(one).join(", ")],
    ["Spells left", one.card.spells.map(spellText).join(", ")],
    ["In hand", one.card.in_hand.join(", ")],
    ["Worn", one.card.worn.join(", ")],
    ["Supplies", one.card.supplies.join(", ")],
    ["Gear", one.card.gear.filter((thing) => !shownAbove.includes(thing)).join(", ")],
    ["Purse", one.card.purse],
    ["Load", one.card.load],
    ["Experience", experienceText(one.card)],
  ];
  return rows.filter((row) => row[1]).map((row) => make("div", "", [make("dt", "", row[0]), make("dd", "", row[1])]));
}

function timeText(minutes) {
  const parts = [minutes >= 60 && `${Math.floor(minutes / 60)} h`, minutes % 60 && `${minutes % 60} min`];
  return parts.filter(Boolean).join(" ");
}

function light(one) {
  const left = one.minutes === null ? "burning" : `${timeText(one.minutes)} left`;
  const turns = one.minutes === null ? MOST_FLAMES : Math.ceil(one.minutes / TURN_MINUTES);
  const flames = Array.from({ length: Math.min(turns, MOST_FLAMES) }, () => make("i", "flame"));
  return make("li", turns === 1 ? "low" : "", [make("span", "", `${one.bearer}’s ${one.name}: ${left} `)].concat(flames));
}

// The foes

const kindOf = (one) => one.name.replace(/ \d+$/, "");
const condition = (one) => (isOut(one) ? one.status : [one.health].concat(one.effects).join(", "));
const standingText = (group) => `${group.filter((one) => one.standing).length} of ${group.length} standing`;

function mark(one) {
  const shape = isOut(one) ? "gone" : one.standing ? one.health.split(" ")[0] : "helpless";
  const element = make("i", `mark ${shape}`);
  element.setAttribute("role", "img");
  element.setAttribute("aria-label", `${one.name}: ${condition(one)}`);
  return element;
}

function foe(one) {
  const health = make("span", "health", isOut(one) ? one.status : one.health);
  const box = make("div", `box${states(one)}${one.health === "badly hurt" ? " low" : ""}`, [
    make("span", "top", [mark(one), make("b", "name", one.name), health]),
    make("span", "detail", isOut(one) ? "" : one.effects.join(", ")),
  ]);
  return make("li", "single", [box]);
}

function crowd(group) {
  const kind = kindOf(group[0]), counts = [];
  const marks = group.map((one) =>
    make("span", `one${states(one)}`, [mark(one), make("span", "number", one.name.slice(kind.length + 1))])
  );
  const labels = [].concat(...group.map((one) => (isOut(one) ? [one.status] : one.effects)));
  groupsOf(labels, (label) => label).forEach((alike, label) => counts.push(`${label}: ${alike.length}`));
  const box = make("div", "box", [
    make("span", "top", [make("b", "name", kind), make("span", "health", standingText(group))]),
    make("span", group.length < HORDE_FROM ? "marks" : "marks horde", marks),
    make("span", "detail", counts.join(" · ")),
  ]);
  return make("li", "crowd", [box]);
}

function foeItems(others) {
  const crowds = [], singles = [];
  groupsOf(others, (one) => `${kindOf(one)}\n${one.side}`).forEach((group) => {
    if (group.length >= CROWD_FROM) crowds.push(crowd(group));
    else singles.push(...group);
  });
  return crowds.concat(singles.filter((one) => !isOut(one)).map(foe), singles.filter(isOut).map(foe));
}

// The heading and the call

function headline() {
  if (scene.between_fights) return scene.time || scene.round_title;
  const actor = scene.combatants.find(isUp);
  if (!actor) return scene.round_title;
  return actor.unable ? `${actor.name} can’t act` : `${actor.name}’s turn`;
}

function subheading() {
  if (scene.between_fights && scene.terrain) {
    const food = scene.food ? `, food for ${scene.food} ${scene.food === 1 ? "day" : "days"}` : "";
    return `Outdoors: ${scene.terrain}${food}`;
  }
  if (scene.between_fights) return scene.time && !scene.lights.length ? "No light is burning." : "";
  if (!scene.turn) return "";
  return `Next: ${scene.next.slice(0, 3).join(", ") || `a new ${scene.round_word.toLowerCase()}`}`;
}

function rollText(roll) {
  const dice = !/^d\d+$/.test(roll.dice) ? roll.dice : `a ${roll.dice}`;
  return roll.purpose ? `${dice} ${roll.purpose}` : dice;
}

// An urgent call shows in the tab's title, and makes the phone buzz.
function callFor(mine) {
  const roll = scene.roll;
  if (roll && mine && roll.name === mine.name) return { text: `Roll ${rollText(roll)}!`, urgent: true };
  if (roll && !roll.name) return { text: `The party rolls ${rollText(roll)}.` };
  if (roll && !mine) return { text: `${roll.name} rolls ${rollText(roll)}.` };
  if (!mine) return { text: "" };
  if (isUp(mine) && mine.unable) return { text: `You can’t act: ${mine.unable}.` };
  if (isUp(mine)) return { text: `Your turn, ${mine.name}!`, urgent: true };
  return { text: scene.next[0] === mine.name && !mine.unable ? "You are next." : "" };
}

function drawCall(mine) {
  const call = callFor(mine);
  say("call", call.text);
  document.title = call.urgent ? `${call.text} · Affray` : "Affray";
  if (call.urgent && call.text !== lastCall && navigator.vibrate) navigator.vibrate(200);
  lastCall = call.text;
}

// Fitting a TV. On a phone the lists are as long as they like, so none of this changes anything.

const overflows = (list) => list.scrollHeight > list.clientHeight + 1;

function showWhoIsUp(list) {
  const actor = list.querySelector(".up");
  if (actor && overflows(list)) list.scrollTop = actor.offsetTop - (list.clientHeight - actor.offsetHeight) / 2;
}

function fit() {
  const party = byId("party"), foes = byId("foes"), section = byId("foes-section");
  party.className = section.className = "";
  foes.className = "roomy";
  if (overflows(party)) party.className = "tight";
  if (overflows(foes)) foes.className = "";
  if (overflows(foes)) section.className = "wide";
  ["two", "two tight", "three tight"].forEach((packing) => {
    if (overflows(foes)) foes.className = packing;
  });
  byId("legend").hidden = !(section.className || foes.querySelector(".crowd"));
  [party, foes].forEach(showWhoIsUp);
}

function draw() {
  // By name, so that nobody moves from under a finger when the order changes.
  const everyone = scene.combatants.slice().sort(byName);
  const party = everyone.filter((one) => one.own), others = everyone.filter((one) => !one.own);
  const mine = pinnedAmong(party), focused = document.activeElement.dataset.name;
  say("where", scene.between_fights ? scene.title : `${scene.round_title} · ${scene.title}`);
  say("turn", headline());
  say("next", subheading());
  say("outcome", OUTCOMES[scene.outcome] || "");
  drawCall(mine);
  fill("lights", scene.lights.map(light));
  fill("party", party.map((one) => member(one, mine)));
  say("card-heading", mine ? [mine.name, mine.card.rank].filter(Boolean).join(", ") : "");
  fill("card", mine ? cardRows(mine) : []);
  say("foes-count", standingText(others));
  fill("foes", foeItems(others));
  fill("latest", paragraphs(scene.story[scene.story.length - 1] || []));
  fill("log", scene.story.map((step) => make("li", "", paragraphs(step))).reverse());
  byId("log-section").className = scene.story.length > 1 ? "" : "only-latest";
  byId("legend").hidden = false;
  fit();
  const button = Array.from(document.querySelectorAll("#party button")).find((one) => one.dataset.name === focused);
  if (button) button.focus({ preventScroll: true });
}

// The connection

function after(delay, action) {
  clearTimeout(timer);
  timer = setTimeout(action, delay);
}

function hangUp() {
  clearTimeout(timer);
  if (probe) probe.abort();
  if (stream) stream.close();
}

function outOfDate(notice) {
  hangUp();
  say("notice", notice);
  document.title = "Affray";
  document.body.className = "stale";
}

function lost() {
  outOfDate(scene ? "Out of date. Reconnecting…" : "Reconnecting…");
  after(RETRY_MS, connect);
}

// iOS ends a stream without an error, so silence counts as one.
function listen() {
  stream = new EventSource("events");
  stream.onerror = lost;
  stream.addEventListener("beat", () => after(SILENCE_MS, lost));
  stream.onmessage = (message) => {
    after(SILENCE_MS, lost);
    scene = JSON.parse(message.data);
    say("notice", scene.notice);
    document.body.className = "";
    draw();
  };
}

// A stream can't tell why it was refused, so a plain request goes first.
// A browser allows only six streams to a host, so a hidden tab gives its own up.
function connect() {
  hangUp();
  if (document.hidden || addressChanged) return;
  after(RETRY_MS * 2, lost);
  probe = new XMLHttpRequest();
  probe.open("HEAD", "state.json");
  probe.onerror = lost;
  probe.onload = () => {
    addressChanged = probe.status === 404;
    if (addressChanged) outOfDate("The address has changed. Ask the GM for the new one.");
    else if (probe.status === 200) listen();
    else lost();
  };
  probe.send();
}

byId("unpin").onclick = () => {
  setPin("", "");
  draw();
};
document.addEventListener("visibilitychange", connect);
window.addEventListener("pageshow", connect);
window.addEventListener("resize", () => scene && draw());

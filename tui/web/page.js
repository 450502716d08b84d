"use strict";
// Text only ever goes in through textContent, so a name can't be markup.

const SILENCE_MS = 10000;
const RETRY_MS = 1500;
const FOLD_FROM = 4;
const byId = (id) => document.getElementById(id);
let scene, stream, timer, called;
let mine = "";
try { mine = localStorage.getItem("mine") || ""; } catch (_) { /* a private tab may have no storage */ }

function make(tag, className, text) {
  const element = document.createElement(tag);
  element.className = className;
  element.textContent = text || "";
  return element;
}

// Setting the same text again would have a screen reader repeat it.
function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function fill(id, items) {
  const list = byId(id);
  list.textContent = "";
  items.forEach((item) => list.appendChild(item));
  byId(`${id}-section`).hidden = !items.length;
}

function shrinkToFit(list) {
  list.style.fontSize = "";
  for (let size = 95; size >= 55 && list.scrollHeight > list.clientHeight + 1; size -= 5) {
    list.style.fontSize = `${size}%`;
  }
}

const standing = (one) => one.status === "active";
const marked = (one) => (one.name === scene.turn ? "▸ " : "") + one.name;
const classes = (one) => (one.name === scene.turn ? "up" : "") + (standing(one) ? "" : " out");

function choose(name) {
  mine = name === mine ? "" : name;
  try { localStorage.setItem("mine", mine); } catch (_) { /* it lasts until the tab closes */ }
  draw();
}

function member(one) {
  const button = make("button", classes(one) + (one.hp * 2 <= one.max_hp ? " low" : ""));
  const conditions = (standing(one) ? [] : [one.status]).concat(one.effects);
  const bar = make("span", "bar");
  bar.appendChild(make("span", "")).style.width = `${(100 * one.hp) / one.max_hp}%`;
  button.append(make("b", "", marked(one) + (one.name === mine ? " (you)" : "")));
  button.append(make("b", "health", `${one.hp}/${one.max_hp}`));
  button.append(make("span", "detail", conditions.join(", ")), bar);
  const spoken = [one.name, `${one.hp} of ${one.max_hp} ${scene.hp_word}`].concat(conditions);
  button.setAttribute("aria-label", spoken.join(", "));
  button.setAttribute("aria-pressed", one.name === mine);
  button.dataset.name = one.name;
  button.onclick = () => choose(one.name);
  const item = make("li", "");
  item.append(button);
  return item;
}

const condition = (one) => (standing(one) ? [one.health].concat(one.effects).join(", ") : one.status);

function foe(one) {
  const item = make("li", classes(one) + (one.health === "badly hurt" ? " low" : ""));
  item.append(make("b", "", marked(one)), make("span", "health", condition(one)));
  return item;
}

// A crowd of one kind is one card, which names those in each state unless they are many.
function crowd(kind, group) {
  const item = make("li", group.some((one) => one.name === scene.turn) ? "up" : "");
  item.append(make("b", "", kind), make("span", "", `${group.filter(standing).length} of ${group.length} standing`));
  groupsOf(group, condition).forEach((alike, state) => {
    const numbers = alike.map((one) => one.name.slice(kind.length).trim());
    const who = alike.length > 6 ? `${alike.length} of them` : `no. ${numbers.join(", ")}`;
    item.append(make("span", "detail", `${state}: ${who}`));
  });
  return item;
}

function groupsOf(items, keyOf) {
  const groups = new Map();
  items.forEach((one) => groups.set(keyOf(one), (groups.get(keyOf(one)) || []).concat(one)));
  return groups;
}

function foes(others) {
  const items = [];
  groupsOf(others, (one) => `${one.name.replace(/ \d+$/, "")}\n${one.side}`).forEach((group, key) => {
    const folded = others.length > 8 && group.length >= FOLD_FROM;
    items.push(...(folded ? [crowd(key.split("\n")[0], group)] : group.map(foe)));
  });
  return items;
}

function draw() {
  const party = scene.combatants.filter((one) => one.own);
  const focused = document.activeElement.dataset.name;
  const yours = mine !== "" && scene.turn === mine;
  say("where", scene.turn ? `${scene.round_title} · ${scene.title}` : scene.title);
  say("turn", scene.turn ? `${scene.turn}’s turn` : scene.round_title);
  say("call", yours ? `Your turn, ${mine}!` : mine && scene.next[0] === mine ? "You are next." : "");
  say("next", scene.turn ? `Next: ${scene.next.slice(0, 3).join(", ") || `a new ${scene.round_word.toLowerCase()}`}` : "");
  document.title = yours ? "Your turn! · Affray" : "Affray";
  if (yours && !called && navigator.vibrate) navigator.vibrate(200);
  called = yours;
  const isMine = (one) => one.name === mine;
  fill("party", party.filter(isMine).concat(party.filter((one) => !isMine(one))).map(member));
  fill("foes", foes(scene.combatants.filter((one) => !one.own)));
  fill("log", scene.log.map((line) => make("li", "", line)).reverse());
  byId("foes-section").className = byId("foes").children.length > 10 ? "many" : "";
  [byId("party"), byId("foes")].forEach(shrinkToFit);
  document.querySelectorAll("button").forEach((button) => button.dataset.name === focused && button.focus({ preventScroll: true }));
}

function after(delay, action) {
  clearTimeout(timer);
  timer = setTimeout(action, delay);
}

function hangUp() {
  clearTimeout(timer);
  if (stream) stream.close();
}

function lost() {
  hangUp();
  say("notice", scene ? "Out of date. Reconnecting…" : "Reconnecting…");
  document.body.className = "stale";
  after(RETRY_MS, connect);
}

// iOS ends a stream without an error, so silence counts as one. A browser allows only six to a host,
// so a hidden tab gives its own up.
function connect() {
  hangUp();
  if (document.hidden) return;
  stream = new EventSource("events");
  after(RETRY_MS * 2, lost);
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

document.addEventListener("visibilitychange", connect);
window.addEventListener("pageshow", connect);
window.addEventListener("resize", () => scene && draw());

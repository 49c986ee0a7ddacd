// Telling commands from typing, and whether the person has moved on since they asked for something.
//
// A command is {act, does, label, alone, moves}. `does` and `label` describe it in the list of shortcuts.
// One that changes a row, or leaves it, acts only if its key stands `alone`: with another character just before or
// after it, it is part of a word or a number. One that `moves` a pointer may be held down, and begins no word.

import { toast } from "./overlays.js";

const WORD_GAP = 300; // milliseconds; the characters of a word come faster than this, and deliberate commands slower
const FIELDS = "input:not([type=checkbox], [type=file]), textarea, select";
const MODIFIERS = ["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock"];
let gestures = 0;
/** The last characters that went to no field, and when the last of all was typed. */
let word = { text: "", at: -Infinity };
let held = null;

/**
 * Call it when a request leaves. The function that it returns says whether the person has done nothing since.
 * Only then may the response move the pointer or the focus.
 */
export function stillness() {
  const then = gestures;
  return () => gestures === then;
}

/** Whether the person is in a field or a dialog, which a response must not take away. */
export const isEngaged = () => document.activeElement.matches(FIELDS) || !!document.querySelector("dialog[open]");

/** `screen()` gives the screen that is open, with its `onText(text)` if it takes typing; `commands()`, its keys. */
export function listenToKeys(screen, commands) {
  const onGesture = () => (gestures += 1);
  addEventListener("keydown", (event) => MODIFIERS.includes(event.key) || onGesture(), { capture: true });
  addEventListener("keydown", (event) => onKey(event, screen(), commands()));
  addEventListener("hashchange", drop);
  addEventListener(
    "pointerdown",
    () => {
      release();
      onGesture();
    },
    { capture: true },
  );
}

function onKey(event, screen, commands) {
  const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isChord || MODIFIERS.includes(event.key)) return;
  const isCharacter = event.key.length === 1;
  const followsCharacter = event.timeStamp - word.at < WORD_GAP;
  const command = commands[event.key];
  const text = (followsCharacter || held ? word.text : "") + event.key;
  word = { text: "", at: isCharacter && !command?.moves ? event.timeStamp : -Infinity };
  if (belongsElsewhere(event) || (event.repeat && !command?.moves)) return;

  const isUnbound = !command && event.key !== " " && screen.onText;
  if (isCharacter && (held || isUnbound || (command?.alone && followsCharacter))) {
    drop();
    return typed(event, screen, text);
  }
  release();
  if (!command) return;
  event.preventDefault();
  word.text = event.key; // it may yet turn out to be the sign of a number
  if (command.alone) held = { act: command.act, timer: setTimeout(release, WORD_GAP) };
  else command.act();
}

function belongsElsewhere(event) {
  if (event.defaultPrevented || document.querySelector("dialog[open]")) return true;
  if (event.target.matches(FIELDS)) {
    if (event.key === "Escape") event.target.blur();
    return true;
  }
  return event.key === "Enter" && event.target.matches("button, a, input, summary");
}

function typed(event, screen, text) {
  event.preventDefault();
  if (screen.onText) screen.onText(text);
  else toast("That looked like typing, so nothing was done. Press a key by itself.");
}

/** Forget the key that waits to see whether it stands alone. */
function drop() {
  clearTimeout(held?.timer);
  held = null;
}

function release() {
  const act = held?.act;
  drop();
  act?.();
}

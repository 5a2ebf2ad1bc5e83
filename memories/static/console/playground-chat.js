// The playground's chat: the reply as it is written, then what the exchange taught.

import { Refusal, element, fragment, isAborted, request } from "./requests.js";

const FIRST_POLL_MILLISECONDS = 300;
const SLOWEST_POLL_MILLISECONDS = 3000;
// About three minutes. By then a worker that runs has answered, or failed.
const MOST_POLLS = 65;
// Someone who has scrolled further back than this is reading, and is left where they are.
const NEAR_THE_END_PIXELS = 80;

// `crypto.randomUUID` is missing on a plain http address.
const newSession = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");

async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

function turn(role, speaker, text) {
  const content = element("p", { class: "console-text", dir: "auto" }, text);
  const name = element("p", { class: "console-note", dir: "auto" }, speaker);
  return element("div", { class: "console-turn", "data-role": role }, name, content);
}

const notice = (text, tone) => element("p", { class: "console-notice", "data-tone": tone }, text);

export function startChat({ part, post }) {
  const [acting, composer, log, stop, fault] = [
    "acting",
    "composer",
    "log",
    "stop",
    "chat-fault",
  ].map(part);
  const { message } = composer.elements;
  const sendButton = composer.querySelector("[type=submit]");
  const invitation = [...log.children];
  let session = newSession();
  let streaming = null;

  function following(change) {
    const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_THE_END_PIXELS;
    change();
    if (wasAtEnd) log.scrollTop = log.scrollHeight;
  }

  function setStreaming(controller) {
    const hadFocus = [stop, sendButton].includes(document.activeElement);
    streaming = controller;
    [stop.hidden, sendButton.hidden] = [!controller, Boolean(controller)];
    log.ariaBusy = Boolean(controller);
    if (hadFocus) message.focus();
  }

  function showExchange(text, recalled) {
    const { agent, user_id: user } = acting.elements;
    const reply = turn("assistant", agent.selectedOptions[0].text, "");
    const turns = element(
      "div",
      { class: "console-turns" },
      turn("user", user.value || "Nobody", text),
      reply,
    );
    const learned = element("div", { "data-learned": "" });
    const trace = element(
      "div",
      { class: "playground-trace" },
      element("div", { "data-recalled": "" }, fragment(recalled)),
      learned,
    );
    for (const each of invitation) each.remove();
    log.append(element("article", { class: "playground-exchange" }, turns, trace));
    log.scrollTop = log.scrollHeight;
    return { turns, reply, written: reply.lastChild, learned };
  }

  async function showLearning(place, jobs) {
    const url = `${acting.dataset.url}learned/?${new URLSearchParams(jobs.map((job) => ["job", job]))}`;
    let [pause, shown] = [FIRST_POLL_MILLISECONDS, ""];
    for (let poll = 0; poll < MOST_POLLS && place.isConnected; poll++) {
      try {
        const { html, is_over: isOver } = await (await request(url)).json();
        if (html !== shown) following(() => place.replaceChildren(fragment((shown = html))));
        if (isOver) return;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return place.replaceChildren(element("p", { "data-tone": "warn" }, error.message));
      }
      await new Promise((resolve) => setTimeout(resolve, pause));
      pause = Math.min(pause * 1.4, SLOWEST_POLL_MILLISECONDS);
    }
    place.replaceChildren(
      element("p", { "data-tone": "warn" }, "The analysis is still waiting. Is a worker running?"),
    );
  }

  async function send() {
    const text = message.value;
    const jobs = [];
    let shown = null;
    let end = { fault: "The connection was lost. Your message was stored." };
    fault.hidden = true;
    setStreaming(new AbortController());
    try {
      for await (const event of eventsOf(
        await post("chat", composer, { session, signal: streaming.signal }),
      )) {
        if (event.job) jobs.push(event.job);
        if (event.event === "stored") {
          // Only now, so that a message that was refused can be sent again.
          if (message.value === text) message.value = "";
          shown = showExchange(text, event.recalled);
        }
        if (event.event === "text") following(() => shown.written.append(event.text));
        if (event.event === "end") end = event;
      }
    } catch (error) {
      if (isAborted(error))
        end = { notice: "You stopped the reply. What had been written is kept." };
      else if (!shown) Object.assign(fault, { textContent: error.message, hidden: false });
    }
    setStreaming(null);
    if (!shown) return;
    following(() => {
      if (!shown.written.textContent) shown.reply.remove();
      if (end.fault || end.notice)
        shown.turns.append(notice(end.fault || end.notice, end.fault ? "danger" : ""));
    });
    await showLearning(shown.learned, jobs);
  }

  function restart() {
    streaming?.abort();
    session = newSession();
    fault.hidden = true;
    log.replaceChildren(...invitation);
  }

  composer.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!streaming && message.value.trim()) send();
  });
  message.addEventListener("keydown", (event) => {
    if (event.key === "Escape") streaming?.abort();
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    composer.requestSubmit();
  });
  stop.addEventListener("click", () => streaming?.abort());
  acting.addEventListener("change", restart);
  part("restart").addEventListener("click", () => {
    restart();
    message.focus();
  });
}

// Requests to the server. Whatever goes wrong becomes an Error with a plain message.

import { byId } from "./dom.js";

const POLL_MS = 500;

async function request(route, options = {}) {
  const response = await fetch(route, options).catch((error) => {
    throw options.signal?.aborted ? error : new Error("The server does not answer.");
  });
  if (response.ok) return response;
  const message = (await response.json().catch(() => null))?.error;
  if (response.status === 403 && message) {
    byId("key-field").hidden = false;
    byId("key").focus();
    throw new Error("This server needs the right API key. Enter it above, and try again.");
  }
  throw new Error(message?.replace("Invalid request: ", "") ?? unexpected(response));
}

const unexpected = ({ status }) =>
  `The server, or a proxy before it, gave no usable answer (status ${status}).`;

const json = (response) =>
  response.json().catch(() => Promise.reject(new Error(unexpected(response))));

export const get = async (route) => json(await request(route));

function post(route, fields, signal) {
  const body = new FormData();
  body.append("api_key", byId("key").value);
  for (const [name, value] of Object.entries(fields)) if (value) body.append(name, value);
  return request(`page/${route}`, { method: "POST", body, signal });
}

export const save = async (fields) => (await post("save", fields)).blob();

// Aborting closes the connection, at which the server drops the work.
export async function run(route, fields, signal, showProgress) {
  const job = crypto.getRandomValues(new Uint32Array(4)).join("-");
  let isRunning = true;
  const poll = setInterval(async () => {
    const answer = await get(`page/progress/${job}`).catch(() => null);
    if (isRunning && !signal.aborted && answer?.done) showProgress(answer.done);
  }, POLL_MS);
  try {
    return await json(await post(route, { ...fields, job }, signal));
  } finally {
    isRunning = false;
    clearInterval(poll);
  }
}

const tokenKey = "kubevitals.token";

/** A quiet stream has a heartbeat every 15 seconds, so one silent for this long is dead. */
const silenceLimit = 35_000;

/** An error that the server reported, with its gRPC code. */
export class Refusal extends Error {
  /** @param {{code?: string, message?: string}} error */
  constructor({ code = "Unknown", message = code }) {
    super(message);
    this.code = code;
  }
}

/** @param {string} token */
export const setToken = (token) => sessionStorage.setItem(tokenKey, token);
export const hasToken = () => sessionStorage.getItem(tokenKey) !== null;

/**
 * @param {string} method
 * @param {object} request
 * @param {AbortSignal} signal
 */
async function post(method, request, signal) {
  const headers = new Headers({ "Content-Type": "application/json" });
  if (hasToken()) headers.set("Authorization", `Bearer ${sessionStorage.getItem(tokenKey)}`);
  const response = await fetch(`api/${method}`, { method: "POST", headers, body: JSON.stringify(request), signal });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({})); // A proxy's error is not JSON.
  throw new Refusal(body.error ?? { message: `HTTP status ${response.status}` });
}

/**
 * @param {string} method
 * @param {object} request
 */
const call = async (method, request) => (await post(method, request, AbortSignal.timeout(silenceLimit))).json();

/** @type {(ref: ObjectRef) => Promise<GetHealthResponse>} */
export const getHealth = (ref) => call("GetHealth", { ref });

/** @type {() => Promise<GetCoverageResponse>} */
export const getCoverage = () => call("GetCoverage", {});

/**
 * Reads the stream of top owners. It ends only by throwing.
 * @param {string} resumeToken
 * @param {(message: WatchHealthResponse) => void} receive
 * @returns {Promise<never>}
 */
export async function watchHealth(resumeToken, receive) {
  const connection = new AbortController();
  const watchdog = () => setTimeout(() => connection.abort(new Error("the server has gone silent")), silenceLimit);
  let timer = watchdog();
  try {
    const { body } = await post("WatchHealth", { resumeToken }, connection.signal);
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let partial = ""; ; ) {
      const text = (await reader?.read())?.value;
      if (text === undefined) throw new Error("the server closed the stream");
      clearTimeout(timer);
      timer = watchdog();
      const lines = text.split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? "";
      for (const line of lines) {
        const message = JSON.parse(line);
        if (message.error) throw new Refusal(message.error);
        receive(message);
      }
    }
  } finally {
    clearTimeout(timer);
    connection.abort();
  }
}

// Calls to the gateway. Paths are relative, so that a proxy can serve Berth under a prefix.

const PATIENCE_MILLIS = 30_000;

/** An RFC 9457 problem, or the like for a gateway that did not answer. */
export class Problem extends Error {
  constructor({ status, code, detail, hint }) {
    super(detail);
    Object.assign(this, { status, code, hint });
  }
}

/** A path and query. A parameter that is an array is repeated, and an empty one is left out. */
export function address(segments, parameters = {}) {
  const query = new URLSearchParams(
    Object.entries(parameters).flatMap(([name, values]) =>
      [values]
        .flat()
        .filter((value) => value || value === 0)
        .map((value) => [name, value]),
    ),
  );
  return segments.map(encodeURIComponent).join("/") + (query.size ? `?${query}` : "");
}

/** A GET, or with a body, a POST. Throws a Problem. */
export async function call(secret, path, body) {
  let response, answer;
  try {
    response = await fetch(`v1/${path}`, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${secret}` },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MILLIS),
    });
    answer = await response.json();
  } catch {
    throw new Problem({
      status: response?.status,
      detail: response?.ok === false ? `the gateway answered ${response.status}` : "the gateway did not answer",
      hint: "check that it is running, and that this browser can reach it",
    });
  }
  if (!response.ok) {
    throw new Problem(answer);
  }
  return answer;
}

// Who is signed in. The token stays in this tab's storage, and leaves it only in an Authorization header.
import { call, Problem } from "./api.js";
import { useLayoutEffect, useState } from "./libraries.js";

const KEY = "berth.session";
const changes = new EventTarget();

let session = JSON.parse(sessionStorage.getItem(KEY)) ?? {};

function change(next) {
  session = next;
  sessionStorage.setItem(KEY, JSON.stringify(next));
  changes.dispatchEvent(new Event("change"));
}

/** `rights` while someone is signed in, and `refused` if the gateway has ended their session. */
export function useSession() {
  const [current, setCurrent] = useState(session);
  useLayoutEffect(() => changes.addEventListener("change", () => setCurrent(session)), []);
  return current;
}

export async function signIn(secret) {
  if (!/^[!-~]+$/.test(secret)) {
    throw new Problem({ detail: "a token is printable ASCII, without spaces" });
  }
  const rights = await call(secret, "token");
  if (!rights.role) {
    throw new Problem({ detail: `the token ${rights.name} only fires triggers, and cannot read` });
  }
  change({ secret, rights });
}

export const signOut = () => change({});

export const mayWrite = () => session.rights?.role !== "read";

export async function ask(path, body) {
  const { secret } = session;
  try {
    return await call(secret, path, body);
  } catch (problem) {
    if (problem.status === 401 && secret && secret === session.secret) {
      change({ refused: true });
    }
    throw problem;
  }
}

// Cancel and retry, each of which is a request of its own.
import { count } from "./format.js";
import { html, useMemo, useRef, useState } from "./libraries.js";
import { Trouble } from "./parts.js";
import { isCarriedOut, isOpen } from "./progress.js";
import { links } from "./route.js";
import { ask, mayWrite } from "./session.js";

export function Actions({ summary }) {
  const { id, counts } = summary;
  if (!isCarriedOut(summary) || !mayWrite()) {
    return null;
  }
  if (isOpen(summary)) {
    return html`
      <${Action} key="cancel" op="cancel" summary=${summary} label="Cancel request" look="danger">
        What has finished stays. The rest of ${id} counts as failed, and can be retried.
      <//>
    `;
  }
  return (
    counts.failed > 0 &&
    html`
      <${Action} key="retry" op="retry" summary=${summary} label="Retry failed items" look="primary">
        This sends a new request for the ${count(counts.failed, "failed item")} of ${id}. What succeeded is left alone.
      <//>
    `
  );
}

function Action({ op, summary: { model, id: request }, label, look, children }) {
  const dialog = useRef();
  const [{ sending, problem }, setAttempt] = useState({});
  // One id for every press, so that sending again after a lost answer does nothing twice.
  const id = useMemo(() => `${op}-${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`, []);

  async function send() {
    setAttempt({ sending: true });
    try {
      const answer = await ask("requests", { id, model, op, request });
      if (answer.state === "rejected") {
        throw answer.errors[0] ?? answer;
      }
      dialog.current?.close();
      if (op === "retry") {
        location.hash = links.request(model, id);
      }
      setAttempt({});
    } catch (problem) {
      setAttempt({ problem });
    }
  }

  return html`
    <button class=${look} onClick=${() => dialog.current.showModal()}>${label}</button>
    <dialog ref=${dialog} aria-labelledby="question">
      <h2 id="question">${label}?</h2>
      <p>${children}</p>
      <${Trouble} problem=${problem} />
      <div class="row end">
        <button onClick=${() => dialog.current.close()}>Go back</button>
        <button class=${look} aria-disabled=${sending} onClick=${() => sending || send()}>Yes, ${op}</button>
      </div>
    </dialog>
  `;
}

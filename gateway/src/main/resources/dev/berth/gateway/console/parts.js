// Small pieces that every page is made of.
import { fromNow, moment, number, sentence } from "./format.js";
import { html, useEffect, useRef } from "./libraries.js";

/** Names the tab, and takes the focus, so that keys and screen readers start from the new page. */
export function Title({ text }) {
  const heading = useRef();
  useEffect(() => {
    document.title = `${text} · Berth`;
    if (document.activeElement === document.body || document.activeElement.closest("header")) {
      heading.current.focus({ preventScroll: true });
    }
  }, [text]);
  return html`<h1 ref=${heading} tabindex="-1">${text}</h1>`;
}

const crumb = ([text, href]) => html`<a href=${href}>${text}</a>`;

/** `path` is the [text, link] of each page above this one. */
export const Heading = ({ path = [], title, badges, children }) => html`
  <div class="heading">
    ${path.length > 0 && html`<nav aria-label="Breadcrumb">${path.map(crumb)}</nav>`}
    <div class="row">
      <${Title} text=${title} />${badges}
      <div class="row end">${children}</div>
    </div>
  </div>
`;

export const Card = ({ title, tools, children }) => html`
  <section class="card">
    ${title && html`<div class="row card-title"><h2>${title}</h2><div class="row end">${tools}</div></div>`}
    ${children}
  </section>
`;

export const State = ({ state, tone = state }) => html`<span class="state ${tone}">${state}</span>`;

export const Tag = ({ when = true, tone = "", children }) => when && html`<span class="tag ${tone}">${children}</span>`;

export const Time = ({ at }) => at && html`<time datetime=${at} title=${moment(at)}>${fromNow(at)}</time>`;

/** Shares of a whole, by state. */
export function Bar({ shares }) {
  const present = Object.entries(shares).filter(([, amount]) => amount > 0);
  const words = present.map(([state, amount]) => `${number(amount)} ${state}`).join(", ") || "none";
  return html`
    <div class="bar" role="img" aria-label=${words} title=${words}>
      ${present.map(([state, amount]) => html`<span key=${state} class=${state} style=${{ flexGrow: amount }} />`)}
    </div>
  `;
}

/** Names and values. Those with no value are left out. */
export const Facts = ({ of }) => html`
  <dl class="facts">
    ${Object.entries(of)
      .filter(([, value]) => value || value === 0)
      .map(([name, value]) => html`<div key=${name}><dt>${name}</dt><dd>${value}</dd></div>`)}
  </dl>
`;

/** Links, of which one is current. Each choice is `{ text, href, current, amount }`. */
export const Choices = ({ label, look = "choices", of }) => html`
  <nav class=${look} aria-label=${label}>
    ${of.map(
      ({ text, href, current, amount }) => html`
        <a key=${text} href=${href} aria-current=${current}>
          ${text} ${amount !== undefined && html`<span class="amount">${number(amount)}</span>`}
        </a>
      `,
    )}
  </nav>
`;

/** `columns` maps each heading to its cells' class. */
export const Table = ({ columns, children }) => html`
  <div class="scrolls">
    <table>
      <thead>
        <tr>${Object.entries(columns).map(([name, look]) => html`<th scope="col" class=${look}>${name}</th>`)}</tr>
      </thead>
      <tbody>${children}</tbody>
    </table>
  </div>
`;

/** `children` are a user's own words, which are shown as they are. */
export const Notice = ({ tone = "", message, hint, children }) => html`
  <div class="notice ${tone}" role=${tone === "failed" ? "alert" : "note"}>
    <strong>${sentence(message)}</strong>
    <span>${hint && sentence(hint)}${children}</span>
  </div>
`;

export const Trouble = ({ problem }) =>
  problem && html`<${Notice} tone="failed" message=${problem.message} hint=${problem.hint} />`;

export const Empty = ({ title, command, children }) => html`
  <div class="empty">
    <strong>${title}</strong>
    ${children && html`<p>${children}</p>`} ${command && html`<code>${command}</code>`}
  </div>
`;

const STALE = "trying again. What follows may be out of date.";

/** Draws what `useLive` has read, through the function that is its child. */
export const Live = ({ of: { data, problem, loading }, children: draw }) => html`
  <div class="live" aria-busy=${loading}>
    <${Trouble} problem=${problem && data ? { message: problem.message, hint: STALE } : problem} />
    ${data ? draw(data) : !problem && html`<p class="empty">Loading…</p>`}
  </div>
`;

// A list that the gateway pages.
import { address } from "./api.js";
import { html } from "./libraries.js";
import { useLive } from "./live.js";
import { Empty, Live } from "./parts.js";
import { linkWith, trail } from "./route.js";

const ROWS = 50;

/** The page that the URL asks for. The options are those of `useLive`. */
export const usePage = (segments, parameters, options) =>
  useLive(address(segments, { limit: ROWS, ...parameters, after: trail().at(-1) }), options);

/** Draws a page's items through the function that is its child, or else `empty`. */
export function List({ of, empty, children: draw }) {
  const nothing = trail().length ? html`<${Empty} title="Nothing more" />` : empty;
  return html`
    <${Live} of=${of}>
      ${({ items, next }) => html`${items.length ? draw(items) : nothing}<${Pager} next=${next} busy=${of.loading} />`}
    <//>
  `;
}

function Pager({ next, busy }) {
  const cursors = trail();
  if (!next && !cursors.length) {
    return null;
  }
  // Not `disabled`, which would take the focus from a keyboard that has just reached the last page.
  const turn = (text, possible, after) => html`
    <button
      aria-disabled=${!possible}
      onClick=${({ currentTarget }) => {
        if (possible && !busy) {
          location.hash = linkWith({ after });
          currentTarget.closest(".live").scrollIntoView();
        }
      }}
    >
      ${text}
    </button>
  `;
  return html`
    <nav class="row pager" aria-label="Pages">
      <span class="quiet">Page ${cursors.length + 1}</span>
      <div class="row end">
        ${turn("Previous", cursors.length > 0, cursors.slice(0, -1))} ${turn("Next", next, [...cursors, next])}
      </div>
    </nav>
  `;
}

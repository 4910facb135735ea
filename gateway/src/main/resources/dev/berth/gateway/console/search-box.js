import { html, useEffect, useRef } from "./libraries.js";
import { filterLink, parameter } from "./route.js";

/** Sets the parameter `search` on Enter, or when it is emptied. The key / moves to it. */
export function SearchBox({ label, placeholder }) {
  const field = useRef();
  const search = parameter("search");
  useEffect(() => void (field.current.value = search), [search]);
  useEffect(() => {
    function focusOnSlash(event) {
      if (event.key === "/" && event.target !== field.current && !event.ctrlKey && !event.metaKey) {
        event.preventDefault();
        field.current.select();
      }
    }
    addEventListener("keydown", focusOnSlash);
    return () => removeEventListener("keydown", focusOnSlash);
  }, []);

  function submit(event) {
    event.preventDefault();
    location.hash = filterLink({ search: field.current.value.trim() });
  }

  return html`
    <form class="search" role="search" onSubmit=${submit}>
      <input
        ref=${field}
        type="search"
        aria-label=${label}
        aria-keyshortcuts="/"
        placeholder=${placeholder}
        autocapitalize="off"
        spellcheck=${false}
        onInput=${(event) => event.target.value || submit(event)}
      />
      <kbd aria-hidden="true">/</kbd>
    </form>
  `;
}

// The page loads these as plain scripts. Their module builds need an import map, which would be an inline script.
const { htm, preact, preactHooks } = globalThis;

export const html = htm.bind(preact.h);
export const { render } = preact;
export const { useEffect, useLayoutEffect, useMemo, useRef, useState } = preactHooks;

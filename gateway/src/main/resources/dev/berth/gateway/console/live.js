import { useEffect, useState } from "./libraries.js";
import { ask } from "./session.js";

const USUAL_MILLIS = 3000;

/**
 * What a path answers, read again and again while the tab is in view. A failed read keeps the last `data` beside its
 * `problem`.
 *
 * @param pause the milliseconds to wait after some data, or null if it can no longer change
 * @param read what to do with the path, in place of one GET
 */
export function useLive(path, { pause = () => USUAL_MILLIS, read = ask } = {}) {
  const [state, setState] = useState({});
  useEffect(() => {
    let timer, data;
    let stopped = false;

    async function refresh() {
      let problem;
      try {
        data = await read(path);
      } catch (failure) {
        problem = failure;
      }
      if (stopped) {
        return;
      }
      setState({ path, data: problem?.status < 500 ? undefined : data, problem });
      const millis = problem ? USUAL_MILLIS : pause(data);
      if (millis !== null) {
        // A hidden tab gets no animation frames.
        timer = setTimeout(() => requestAnimationFrame(() => stopped || refresh()), millis);
      }
    }

    refresh();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [path]);
  return { ...state, loading: state.path !== path };
}

package dev.berth.ops.bench;

/** Something to time, on Berth or on a peer. */
interface Workload {
    String name();

    /** How many machines, units or requests one run has. */
    int size();

    /** Slow work is repeated less often. */
    default int mostWarmRuns() {
        return Integer.MAX_VALUE;
    }
}

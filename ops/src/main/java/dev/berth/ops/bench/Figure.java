package dev.berth.ops.bench;

/** One measurement of one run. */
record Figure(String name, double value, String unit) {
    static Figure rate(String name, int items, double seconds) {
        return new Figure(name, items / seconds, "/s");
    }

    static double secondsSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e9;
    }
}

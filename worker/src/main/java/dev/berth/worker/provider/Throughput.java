package dev.berth.worker.provider;

/**
 * How hard a provider may be driven. The decider's window and the executor's threads both follow from it.
 *
 * @param concurrency calls at once
 * @param batch machines in one call, and so in one launch
 * @param perHost calls at once for the containers of one top-level machine
 * @param rate calls a second; 0 for no limit
 */
public record Throughput(int concurrency, int batch, int perHost, double rate) {
    /** Twice what the executor can work on, so that it never idles for a round trip through Kafka. */
    public int window() {
        return 2 * concurrency * batch;
    }
}

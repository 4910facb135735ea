package dev.berth.gateway.http;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** How much one gateway holds for its callers at a time. */
public final class Bounds {
    /** Of bodies on their way in, and answers that have not been read yet. */
    public static final int BUFFERED_BYTES = 96 << 20;

    /** Calls that send many requests. One that has been told to wait may still have a MiB on its way in. */
    public static final int STREAMS = 128;

    /** They must not use up the file descriptors that the view, Kafka's clients and an embedded broker need. */
    public static final long CONNECTIONS = Math.min(20_000, spareDescriptors());

    private Bounds() {}

    private static long spareDescriptors() {
        long all = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getMaxFileDescriptorCount()
                : Long.MAX_VALUE;
        return all - Math.min(all / 2, 2000);
    }
}

package dev.berth.ops.bench;

import java.util.List;

/** Another system, doing the nearest thing that it has to one of Berth's scenarios. */
interface Peer extends Workload {
    /** Does the work once, checks its outcome and says how fast it went. */
    interface Started {
        List<Figure> run(int size) throws Exception;
    }

    /** Installs the peer and starts it on loopback. Closing the workshop stops it. */
    Started start(Workshop workshop) throws Exception;
}

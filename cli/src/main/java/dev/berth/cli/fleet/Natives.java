package dev.berth.cli.fleet;

import dev.berth.cli.folder.DataFolder;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import java.io.IOException;
import org.rocksdb.NativeLibraryLoader;

/** RocksDB's native library, which the decider and the gateway's view both need. */
public final class Natives {
    private Natives() {}

    /** Unpacks it into a held folder. Left to itself, each killed process would leave a copy in the temporary one. */
    public static void load(DataFolder.Hold hold) {
        try {
            NativeLibraryLoader.getInstance().loadLibrary(hold.folder().path().toString());
        } catch (IOException | UnsatisfiedLinkError e) {
            throw new Refusal(
                    ErrorCode.UNAVAILABLE,
                    "cannot load RocksDB from " + hold.folder().path() + ": " + e.getMessage());
        }
    }
}

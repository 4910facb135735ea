package dev.berth.cli.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.text.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder that only its owner can read, and that one process holds at a time. */
public record DataFolder(Path path) {
    private static final String LOCK = "lock";
    private static final String ADDRESS = "address.json";
    private static final int SECRET_BYTES = 24;
    private static final int STICKY = 1 << 9;

    /**
     * Where the holder's gateway listens.
     *
     * @param certificate the file of the one that it serves HTTPS with
     * @param lasting false for a fleet that stops when its command ends
     */
    public record Address(String url, @Nullable String certificate, boolean lasting) {}

    public DataFolder {
        path = path.toAbsolutePath().normalize();
    }

    /** Takes the folder, creating it if need be. Empty if another process has it. */
    public Optional<Hold> tryHold(String command) {
        try {
            Files.createDirectories(path);
            refuseIfShared();
            FileChannel lock = FileChannel.open(path.resolve(LOCK), CREATE, WRITE);
            if (!tryLock(lock)) {
                lock.close();
                return Optional.empty();
            }
            Files.deleteIfExists(path.resolve(ADDRESS));
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
            String holder =
                    "berth " + command + " (process " + ProcessHandle.current().pid() + ")";
            lock.truncate(0).write(ByteBuffer.wrap(holder.getBytes(UTF_8)));
            return Optional.of(new Hold(lock));
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    public Hold hold(String command) {
        return tryHold(command).orElseThrow(this::inUse);
    }

    /** The command and process that took the folder last. */
    public String holder() {
        return read(LOCK).orElse("");
    }

    public Refusal inUse() {
        return Fault.of(ErrorCode.UNAVAILABLE, "the data folder " + path + " is in use by " + holder())
                .withHint("stop that process, or give this one another --data-dir")
                .refusal();
    }

    /** Means something only while another process holds the folder: one that was killed leaves its address behind. */
    public Optional<Address> address() {
        return read(ADDRESS).map(json -> Json.read(json.getBytes(UTF_8), Address.class));
    }

    public Optional<String> read(String name) {
        try {
            return Optional.of(Files.readString(path.resolve(name)).strip());
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** Taking a folder closes it to other users, which for one like /tmp would break their programs. */
    private void refuseIfShared() throws IOException {
        if (((int) Files.getAttribute(path, "unix:mode") & STICKY) == 0) {
            return;
        }
        try (Stream<Path> entries = Files.list(path)) {
            if (entries.findAny().isPresent() && !Files.exists(path.resolve(LOCK))) {
                throw Fault.of(
                                ErrorCode.INVALID_REQUEST,
                                path + " is shared with other users, and a data folder is private")
                        .withHint("give Berth a folder of its own, such as --data-dir " + path.resolve("berth"))
                        .refusal();
            }
        }
    }

    private static boolean tryLock(FileChannel lock) throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException heldByThisProcess) {
            return false;
        }
    }

    private Refusal unusable(IOException cause) {
        return new Refusal(
                ErrorCode.UNAVAILABLE, "cannot use the data folder " + path + ": " + FileFaults.reason(cause));
    }

    /** The right to write in the folder, until it is closed or the process ends. */
    public final class Hold implements AutoCloseable {
        private final FileChannel lock;

        private Hold(FileChannel lock) {
            this.lock = lock;
        }

        public DataFolder folder() {
            return DataFolder.this;
        }

        public Path resolve(String name) {
            return path.resolve(name);
        }

        /** Replaces a file in one step, with mode 0600. */
        public void write(String name, String text) {
            try {
                Path draft = Files.createTempFile(path, name, ".new");
                Files.writeString(draft, text + "\n", WRITE, SYNC);
                Files.move(draft, resolve(name), ATOMIC_MOVE);
            } catch (IOException e) {
                throw unusable(e);
            }
        }

        /** The secret in that file, which is generated on first use. */
        public String secret(String name) {
            String secret = read(name).orElseGet(() -> {
                byte[] random = new byte[SECRET_BYTES];
                new SecureRandom().nextBytes(random);
                String generated = HexFormat.of().formatHex(random);
                write(name, generated);
                return generated;
            });
            if (!secret.matches("[!-~]+")) {
                throw Fault.of(
                                ErrorCode.INVALID_REQUEST,
                                resolve(name) + " must hold one word of printable ASCII, with no byte-order mark")
                        .withHint("delete it, and a new one is generated")
                        .refusal();
            }
            return secret;
        }

        public void announce(Address address) {
            write(ADDRESS, new String(Json.write(address), UTF_8));
        }

        /** Stops other commands from coming to this process's gateway. */
        public void withdraw() {
            try {
                Files.deleteIfExists(resolve(ADDRESS));
            } catch (IOException e) {
                throw unusable(e);
            }
        }

        @Override
        public void close() {
            try {
                lock.close();
            } catch (IOException e) {
                throw unusable(e);
            }
        }
    }
}

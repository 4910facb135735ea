package dev.berth.cli.folder;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import java.io.File;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** Words for file errors, several of which Java reports with the file's name and nothing else. */
public final class FileFaults {
    // A write that failed may have been taken back by the time anyone looks.
    private static final long NEARLY_FULL_BYTES = 4 << 20;

    private FileFaults() {}

    public static String reason(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file";
        }
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (failure instanceof FileAlreadyExistsException) {
            return "it is not a folder";
        }
        if (failure instanceof CharacterCodingException) {
            return "it is not UTF-8 text; save it as UTF-8";
        }
        String reason = failure instanceof FileSystemException system ? system.getReason() : failure.getMessage();
        return requireNonNullElse(reason, failure.toString());
    }

    /** Says so if the disk is full, which libraries report in many ways, or not at all. */
    public static Optional<String> fullDisk(Path folder) {
        File file = folder.toFile();
        long free = file.getUsableSpace();
        return file.exists() && free < NEARLY_FULL_BYTES
                ? Optional.of("the disk that holds " + folder + " is full (" + (free >> 10)
                        + " KiB free); free some space and start again, and nothing that was accepted will be missing")
                : Optional.empty();
    }

    /** Why a process that keeps its data in the folder had to stop. */
    public static String stopped(Path folder, Throwable failure) {
        return fullDisk(folder).orElseGet(() -> Throwables.getRootCause(failure).toString());
    }

    public static Refusal unreadable(Object file, IOException failure) {
        return new Refusal(ErrorCode.INVALID_REQUEST, "cannot read " + file + ": " + reason(failure));
    }
}

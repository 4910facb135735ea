package dev.berth.cli.input;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.request.Requests;
import dev.berth.schemas.text.Durations;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Completes a file's requests from the command line. One with no id gets it from its content and from how many equal
 * ones came before, so that running the file again doubles nothing, even after other lines were added or removed.
 */
public final class FileDefaults implements RequestFile.Binder {
    private static final String NO_ID = "unnamed";
    private static final Set<String> LEASABLE = Set.of("add-machines", "add-units");

    /** What the command line says. A {@code job} names the requests that have no id: JOB, JOB-2, JOB-3 and so on. */
    public record Flags(
            String model,
            @Nullable String job,
            @Nullable String manager,
            @Nullable Duration timeout,
            @Nullable Duration ttl,
            boolean dryRun) {}

    private final Flags flags;
    private final Map<String, Integer> seen = new HashMap<>();

    public FileDefaults(Flags flags) {
        this.flags = flags;
    }

    @Override
    public Request bind(ObjectNode written) {
        fill(written, "model", flags.model());
        // Before the other flags: running again with another --ttl is then refused, not taken for new work.
        fill(written, "id", written.hasNonNull("id") ? null : newId(written));
        fill(written, "manager", flags.manager());
        fill(written, "timeout", flags.timeout() == null ? null : Durations.format(flags.timeout()));
        if (flags.ttl() != null && LEASABLE.contains(written.path("op").asText())) {
            fill(written, "ttl", Durations.format(flags.ttl()));
        }
        if (flags.dryRun()) {
            written.put("dryRun", true);
        }
        Request request = Requests.read(written);
        // Refuses one that is too large now, while nothing has been sent.
        Requests.write(request);
        return request;
    }

    /** Whether any request had no id of its own. */
    public boolean gaveIds() {
        return !seen.isEmpty();
    }

    private String newId(ObjectNode written) {
        String stem = flags.job() != null
                ? flags.job()
                : "file-"
                        + Requests.fingerprint(Requests.read(written.put("id", NO_ID)))
                                .substring(0, 16);
        written.remove("id");
        int position = seen.merge(stem, 1, Integer::sum);
        return position == 1 ? stem : stem + "-" + position;
    }

    private static void fill(ObjectNode written, String field, @Nullable String value) {
        if (value != null && !written.hasNonNull(field)) {
            written.put(field, value);
        }
    }
}

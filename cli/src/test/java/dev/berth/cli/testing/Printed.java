package dev.berth.cli.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Json;
import java.util.List;

/** How a command ended, and what it printed. */
public record Printed(int status, String out, String err) {
    /** Asserts the exit status, showing the output if it is another. */
    @CanIgnoreReturnValue
    public Printed exits(int expected) {
        assertThat(status).as("the exit status, after%n%s%s", out, err).isEqualTo(expected);
        return this;
    }

    public List<String> lines() {
        return out.lines().toList();
    }

    /** The output of {@code --format json}. */
    public <T> T json(Class<T> type) {
        assertThat(lines()).hasSize(1);
        return Json.read(out.getBytes(UTF_8), type);
    }

    public Summary summary() {
        return json(Summary.class);
    }
}

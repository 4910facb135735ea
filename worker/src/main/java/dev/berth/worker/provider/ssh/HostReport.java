package dev.berth.worker.provider.ssh;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.ConstraintValue;
import dev.berth.schemas.placement.Constraints;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import dev.berth.worker.provider.Architectures;
import dev.berth.worker.provider.transport.Shell;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a host says of itself, and the marker that says whose machine it is. The marker is one line: a format version,
 * the token, the model's name and the machine's id.
 *
 * @param marker the marker's fields; empty if there is none
 */
record HostReport(Constraints hardware, String base, String markerFile, List<String> marker) {
    private static final String FORMAT = "1";
    /** Takes what to do, the token, and the marker's line. A hard link makes the marker whole, or fails if it is there. */
    private static final String SCRIPT = """
            marker=
            for folder in /var/lib/berth "$HOME/.berth"; do
              [ -z "$marker" ] && [ -e "$folder/machine" ] && marker=$folder/machine
            done
            if [ "$1" = mark ] && [ -z "$marker" ]; then
              for folder in /var/lib/berth "$HOME/.berth"; do
                (umask 022; mkdir -p "$folder" && printf '%s\\n' "$3" >"$folder/machine.$$") || continue
                sync "$folder/machine.$$"; ln "$folder/machine.$$" "$folder/machine"; rm -f "$folder/machine.$$"
                sync "$folder"; marker=$folder/machine
                break
              done
            elif [ "$1" = clear ] && [ -n "$marker" ] && [ "$(cut -d' ' -f2 "$marker")" = "$2" ]; then
              rm -f "$marker" && marker=
            fi
            printf 'berth: %s|%s|%s|%s|%s|%s\\n' "$(uname -m)" "$(nproc)" \\
              "$(sed -n 's/^MemTotal: *\\([0-9]*\\).*/\\1/p' /proc/meminfo)" \\
              "$(. /etc/os-release && echo "$ID@${VERSION_ID:-rolling}")" \\
              "$marker" "$([ -z "$marker" ] || head -n 1 "$marker")"
            """;

    static HostReport look(Shell host) throws IOException {
        return parse(host.ask(SCRIPT, "look"));
    }

    /** Leaves the marker, unless there is one. */
    static HostReport mark(Shell host, ModelRef model, Target target) throws IOException {
        String token = target.token().text(model);
        return parse(host.ask(
                SCRIPT,
                "mark",
                token,
                String.join(" ", FORMAT, token, model.name(), target.machine().text())));
    }

    /** Removes the marker, if it is this machine's. */
    static HostReport clear(Shell host, ModelRef model, Target target) throws IOException {
        return parse(host.ask(SCRIPT, "clear", target.token().text(model)));
    }

    boolean isMarked() {
        return !markerFile.isEmpty();
    }

    boolean belongsTo(ModelRef model, Target target) {
        return marker.size() > 1 && marker.get(1).equals(target.token().text(model));
    }

    String owner() {
        return marker.size() == 4 && marker.get(0).equals(FORMAT)
                ? "machine " + marker.get(3) + " of model " + marker.get(2)
                : "a machine that this version of Berth cannot name";
    }

    /** The constraints that the hardware falls short of. */
    List<Constraint> shortOf(Constraints wanted) {
        return Stream.of(Constraint.ARCH, Constraint.CORES, Constraint.MEM)
                .filter(wanted::has)
                .filter(key -> key == Constraint.ARCH
                        ? !wanted.word(key).equals(hardware.word(key))
                        : wanted.amount(key) > hardware.amount(key))
                .toList();
    }

    private static HostReport parse(String line) throws IOException {
        List<String> fields = Splitter.on('|').limit(6).splitToList(line);
        if (fields.size() < 6) {
            throw new IOException("the host's report is cut short");
        }
        Constraints hardware = new Constraints(Map.of(
                Constraint.ARCH, new ConstraintValue.Word(Architectures.normal(fields.get(0))),
                Constraint.CORES, new ConstraintValue.Amount(number(fields.get(1))),
                Constraint.MEM, new ConstraintValue.Amount(number(fields.get(2)) / 1024)));
        return new HostReport(
                hardware,
                fields.get(3),
                fields.get(4),
                Splitter.on(' ').omitEmptyStrings().splitToList(fields.get(5)));
    }

    private static long number(String text) {
        return requireNonNullElse(Longs.tryParse(text), 0L);
    }
}

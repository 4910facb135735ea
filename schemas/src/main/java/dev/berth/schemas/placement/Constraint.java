package dev.berth.schemas.placement;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.ConstraintValue.Amount;
import dev.berth.schemas.placement.ConstraintValue.Flag;
import dev.berth.schemas.placement.ConstraintValue.Word;
import dev.berth.schemas.placement.ConstraintValue.Words;
import dev.berth.schemas.text.Spelling;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The constraint keys, and the values that each takes. */
public enum Constraint {
    ALLOCATE_PUBLIC_IP,
    ARCH,
    CONTAINER,
    CORES,
    CPU_POWER,
    IMAGE_ID,
    INSTANCE_ROLE,
    INSTANCE_TYPE,
    MEM,
    NETWORKS,
    ROOT_DISK,
    ROOT_DISK_SOURCE,
    SPACES,
    TAGS,
    VIRT_TYPE,
    ZONES;

    private static final List<String> ARCHITECTURES =
            List.of("amd64", "arm64", "ppc64el", "s390x", "riscv64", "i386", "armhf");
    private static final Pattern INTEGER = Pattern.compile("[0-9]{1,18}");
    private static final Pattern SIZE = Pattern.compile("([0-9]{1,30}(?:\\.[0-9]{0,30})?|\\.[0-9]{1,30})([MGTP])?");
    private static final Pattern NETWORK = Pattern.compile("\\^?[a-z0-9]++(?:-[a-z0-9]++)*+");

    @JsonCreator
    public static Constraint parse(String key) {
        if (key.equals("cpu-cores")) {
            return CORES;
        }
        return Spelling.find(values(), key).orElseThrow(() -> {
            List<String> keys =
                    Arrays.stream(values()).map(Constraint::toString).toList();
            Fault fault = Fault.of(ErrorCode.INVALID_CONSTRAINTS, "unknown constraint \"" + key + "\"");
            return fault.withHint(Spelling.nearest(key, keys)
                            .map(near -> "did you mean \"" + near + "\"?")
                            .orElse("the constraints are " + Spelling.list(values())))
                    .refusal();
        });
    }

    public ConstraintValue value(String text) {
        return switch (this) {
            case CORES, CPU_POWER -> new Amount(text.isEmpty() ? 0 : integer(text));
            case MEM, ROOT_DISK -> new Amount(text.isEmpty() ? 0 : size(text));
            case ARCH -> new Word(text.isEmpty() ? text : architecture(text));
            case CONTAINER -> new Word(text.isEmpty() || text.equals("none") ? "" : container(text));
            case IMAGE_ID, INSTANCE_ROLE, INSTANCE_TYPE, ROOT_DISK_SOURCE, VIRT_TYPE -> new Word(freeText(text));
            case TAGS, ZONES -> new Words(split(freeText(text)));
            case NETWORKS, SPACES ->
                new Words(split(text).stream().map(this::network).toList());
            case ALLOCATE_PUBLIC_IP -> flag(text);
        };
    }

    @JsonValue
    @Override
    public String toString() {
        return Spelling.kebab(this);
    }

    private static List<String> split(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split(",", -1));
    }

    /** Refuses what would read differently once written out beside other constraints. */
    private String freeText(String text) {
        if (text.chars().anyMatch(each -> each == '\\' || Character.isISOControl(each))
                || !text.equals(text.stripTrailing())) {
            throw invalid(text, "one line with no tab and no space at its end, where a backslash only escapes a space");
        }
        return text;
    }

    private long integer(String text) {
        if (!INTEGER.matcher(text).matches()) {
            throw invalid(text, "a whole number, 0 or more");
        }
        return Long.parseLong(text);
    }

    private long size(String text) {
        Matcher parts = SIZE.matcher(text);
        return (parts.matches() ? Sizes.mebibytes(parts.group(1), parts.group(2)) : OptionalLong.empty())
                .orElseThrow(() -> invalid(text, "a size with an optional M, G, T or P suffix, such as 4G"));
    }

    private String architecture(String text) {
        if (!ARCHITECTURES.contains(text)) {
            throw invalid(text, "one of " + String.join(", ", ARCHITECTURES));
        }
        return text;
    }

    private String container(String text) {
        return ContainerType.find(text)
                .orElseThrow(() -> invalid(text, "a container type: " + Spelling.list(ContainerType.values())))
                .toString();
    }

    private String network(String text) {
        if (!NETWORK.matcher(text).matches()) {
            throw invalid(text, "a name of lower-case letters, digits and dashes, with ^ before one to avoid");
        }
        return text;
    }

    private Flag flag(String text) {
        return switch (text) {
            case "" -> Flag.UNSET;
            case "1", "t", "T", "true", "True", "TRUE" -> Flag.TRUE;
            case "0", "f", "F", "false", "False", "FALSE" -> Flag.FALSE;
            default -> throw invalid(text, "true or false");
        };
    }

    private Refusal invalid(String text, String expected) {
        return new Refusal(
                ErrorCode.INVALID_CONSTRAINTS,
                "bad \"" + this + "\" constraint \"" + text + "\": it must be " + expected);
    }
}

package dev.berth.schemas.placement;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Pattern;

/** A machine's or container's name within its model: {@code 3}, {@code 3/lxd/0}. */
public record MachineId(@JsonValue String text) implements Comparable<MachineId> {
    private static final String NUMBER = "(?:0|[1-9][0-9]*+)";
    private static final Pattern GRAMMAR = Pattern.compile(NUMBER + "(?:/[a-z]++/" + NUMBER + ")*+");
    private static final int MAX_DIGITS = 18;
    private static final int MAX_LENGTH = 255;

    /** Trusts the text, as when it comes from a stored record. Input goes through {@link #parse}. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public MachineId {}

    public static boolean isValid(String text) {
        return text.length() <= MAX_LENGTH && GRAMMAR.matcher(text).matches();
    }

    public static MachineId parse(String text) {
        if (!isValid(text)) {
            throw new Refusal(
                    ErrorCode.INVALID_MACHINE_ID, "invalid machine id \"" + text + "\": write it like 3 or 3/lxd/0");
        }
        return new MachineId(text.replace("/" + ContainerType.OLD_LXD + "/", "/" + ContainerType.LXD + "/"));
    }

    public static MachineId topLevel(long number) {
        return new MachineId(Long.toString(number));
    }

    public MachineId child(ContainerType type, long number) {
        return new MachineId(text + "/" + type + "/" + number);
    }

    public boolean isContainer() {
        return text.indexOf('/') >= 0;
    }

    /** How many machines it is inside. */
    public int depth() {
        return (int) text.chars().filter(character -> character == '/').count() / 2;
    }

    public Optional<MachineId> parent() {
        return isContainer() ? Optional.of(new MachineId(text.substring(0, typeStart() - 1))) : Optional.empty();
    }

    /** The top-level machine that this one is, or runs in. */
    public MachineId root() {
        return isContainer() ? new MachineId(text.substring(0, text.indexOf('/'))) : this;
    }

    public Optional<ContainerType> containerType() {
        return isContainer()
                ? ContainerType.find(text.substring(typeStart(), text.lastIndexOf('/')))
                : Optional.empty();
    }

    /** What siblings of one type share: {@code 3/lxd/}, or nothing at the top level. */
    public String family() {
        return text.substring(0, text.lastIndexOf('/') + 1);
    }

    /** The last number. One too long to have been allocated reads as the largest. */
    public long number() {
        int start = text.lastIndexOf('/') + 1;
        return text.length() - start > MAX_DIGITS ? Long.MAX_VALUE : Long.parseLong(text, start, text.length(), 10);
    }

    /** "machine 3" or "container 3/lxd/0". */
    public String describe() {
        return (isContainer() ? "container " : "machine ") + text;
    }

    /** Numeric order, with containers straight after their parent. */
    @Override
    public int compareTo(MachineId other) {
        return Arrays.compare(
                text.split("/", -1),
                other.text.split("/", -1),
                Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));
    }

    @Override
    public String toString() {
        return text;
    }

    private int typeStart() {
        return text.lastIndexOf('/', text.lastIndexOf('/') - 1) + 1;
    }
}

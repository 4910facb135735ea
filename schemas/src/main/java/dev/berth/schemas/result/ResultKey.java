package dev.berth.schemas.result;

import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.text.Spelling;
import java.util.Locale;

/**
 * The key of a record on the results topic: {@code KIND/MODEL/NAME}. The name is a machine id, an application, a run
 * number, {@code RUN/CHUNK} for items, or empty for a model.
 */
public record ResultKey(Kind kind, String model, String name) {
    public enum Kind {
        MODEL,
        MACHINE,
        APPLICATION,
        REQUEST,
        ITEMS,
        VERDICT
    }

    public static ResultKey model(String model) {
        return new ResultKey(Kind.MODEL, model, "");
    }

    public static ResultKey machine(String model, MachineId id) {
        return new ResultKey(Kind.MACHINE, model, id.text());
    }

    public static ResultKey application(String model, String name) {
        return new ResultKey(Kind.APPLICATION, model, name);
    }

    public static ResultKey request(String model, long run) {
        return new ResultKey(Kind.REQUEST, model, Long.toString(run));
    }

    public static ResultKey items(String model, long run, int chunk) {
        return new ResultKey(Kind.ITEMS, model, run + "/" + chunk);
    }

    public static ResultKey verdict(String model, long run) {
        return new ResultKey(Kind.VERDICT, model, Long.toString(run));
    }

    public static ResultKey parse(String text) {
        String[] parts = text.split("/", 3);
        return new ResultKey(
                Kind.valueOf(parts[0].toUpperCase(Locale.ROOT)),
                parts[1].replace("%2F", "/").replace("%25", "%"),
                parts[2]);
    }

    /** A rejected request is answered even if its model's name is invalid, so a slash in one is escaped. */
    @Override
    public String toString() {
        return Spelling.kebab(kind) + "/" + model.replace("%", "%25").replace("/", "%2F") + "/" + name;
    }
}

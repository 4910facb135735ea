package dev.berth.worker.decider.bundle;

import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Position;
import java.util.Map;

/**
 * Where a machine or application was written.
 *
 * @param path such as {@code .applications.web}
 * @param fields the place of each field that was written, such as {@code constraints} or {@code labels.tier}
 */
public record Origin(String path, Position at, Map<String, Position> fields) {
    /** The place of the field, else of the field that holds it, else of the resource. */
    public Position at(String field) {
        int dot = field.indexOf('.');
        return fields.getOrDefault(field, dot < 0 ? at : fields.getOrDefault(field.substring(0, dot), at));
    }

    /** Gives a fault about this resource, whose field is relative to it or absent, its whole path and its place. */
    public Fault locate(Fault fault) {
        String field = fault.field();
        if (field == null) {
            return fault.withField(path).withPosition(at);
        }
        // Checks that serve every op name fields as requests spell them.
        String written =
                switch (field) {
                    case "userData" -> Keys.USER_DATA;
                    case Keys.DISKS -> fields.containsKey(Keys.STORAGE) ? Keys.STORAGE : field;
                    default -> field;
                };
        return fault.withField(path + "." + written).withPosition(at(written));
    }
}

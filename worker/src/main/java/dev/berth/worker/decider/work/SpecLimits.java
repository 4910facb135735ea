package dev.berth.worker.decider.work;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.Disks;
import dev.berth.schemas.placement.Volume;
import dev.berth.schemas.request.Limits;
import dev.berth.worker.action.MachineSpec;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The bounds on one machine, which keep every record that carries it within Kafka's size. */
public final class SpecLimits {
    private static final Pattern LABEL_KEY = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._/-]{0,127}");
    private static final int NAME_CHARACTERS = 255;
    private static final int NAMES = 16;

    private SpecLimits() {}

    public static void check(MachineSpec spec) {
        int characters = 0;
        for (Map.Entry<String, String> label : spec.labels().entrySet()) {
            if (!LABEL_KEY.matcher(label.getKey()).matches()) {
                throw Fault.of(
                                ErrorCode.INVALID_MACHINE,
                                "invalid label key \"" + label.getKey()
                                        + "\": use up to 128 letters, digits and . _ / -")
                        .withField("labels")
                        .refusal();
            }
            characters += label.getKey().length() + label.getValue().length();
        }
        atMost("labels", spec.labels().size(), Limits.LABELS, "labels");
        atMost("labels", characters, Limits.LABEL_CHARACTERS, "characters of labels");
        atMost("disks", spec.volumes().size(), Limits.VOLUMES_PER_MACHINE, "volumes");
        atMost("userData", length(spec.userData()), Limits.USER_DATA_CHARACTERS, "characters of user data");
        atMost("image", length(spec.image()), NAME_CHARACTERS, "characters in its image");
        atMost("placement", length(spec.directive()), NAME_CHARACTERS, "characters in its placement");
        names("networks", spec.networks());
    }

    /** A volume for each count of each directive. */
    public static List<Volume> volumes(List<Disks> directives) {
        atMost("disks", directives.stream().mapToLong(Disks::count).sum(), Limits.VOLUMES_PER_MACHINE, "volumes");
        return directives.stream().flatMap(disks -> disks.volumes().stream()).toList();
    }

    public static void names(String field, List<String> names) {
        atMost(field, names.size(), NAMES, field);
        names.forEach(name -> atMost(field, name.length(), NAME_CHARACTERS, "characters in each of its " + field));
    }

    private static int length(@Nullable String text) {
        return text == null ? 0 : text.length();
    }

    private static void atMost(String field, long amount, int limit, String what) {
        if (amount > limit) {
            throw Fault.of(ErrorCode.LIMIT_EXCEEDED, "a machine is limited to " + limit + " " + what)
                    .withField(field)
                    .refusal();
        }
    }
}

package dev.berth.worker.provider.ec2;

import com.google.common.base.Splitter;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import dev.berth.worker.action.Token;
import dev.berth.worker.provider.Marks;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tags on an instance and its volumes: the operator's, the machine's labels, and Berth's marks. */
final class Tags {
    static final String LAUNCH = Marks.PREFIX + "launch";

    /** Lists the tags that are labels, so that one can be taken off later without touching other people's tags. */
    private static final String LABELS = Marks.PREFIX + "labels";

    private static final String NAME = "Name";
    // EC2 allows 50, of which Berth uses 6.
    private static final int MOST_TAGS = 44;
    private static final int LONGEST_KEY = 127;
    private static final int LONGEST_VALUE = 256;

    private Tags() {}

    /** What all members of a launch have from their first moment. */
    static Map<String, String> ofLaunch(ModelRef model, Token token, MachineSpec spec) {
        Map<String, String> tags = ofSpecification(spec);
        tags.put(Marks.MODEL, model.uuid());
        tags.put(LAUNCH, token.launchText(model));
        return tags;
    }

    /** What one machine has once it is ready. An imported instance keeps its name and gets no marks. */
    static Map<String, String> ofMachine(ModelRef model, Target target, MachineSpec spec) {
        Map<String, String> tags = ofSpecification(spec);
        if (target.imported() == null) {
            tags.putIfAbsent(NAME, target.name());
            tags.putAll(Marks.of(model, target));
        }
        return tags;
    }

    /** The keys of labels that the instance has and should no longer have. */
    static List<String> dropped(Map<String, String> current, Map<String, String> wanted) {
        return Stream.concat(Splitter.on(' ').splitToStream(current.getOrDefault(LABELS, "")), Stream.of(LABELS))
                .filter(key -> current.containsKey(key) && !wanted.containsKey(key))
                .toList();
    }

    /** Returns the labels. Refuses what EC2 would, and labels that would replace the operator's tags. */
    static Map<String, String> check(Map<String, String> labels, Map<String, String> operators) {
        labels.forEach(Tags::checkTag);
        operators.forEach(Tags::checkTag);
        for (String key : labels.keySet()) {
            if (operators.containsKey(key) || key.contains(" ")) {
                throw unsupported("label \"" + key + "\" "
                        + (key.contains(" ") ? "has a space" : "is set by the provider's tags"));
            }
        }
        if (labels.size() + operators.size() > MOST_TAGS) {
            throw unsupported("an EC2 instance has room for " + MOST_TAGS + " labels and provider's tags together");
        }
        if (String.join(" ", labels.keySet()).length() > LONGEST_VALUE) {
            throw unsupported("on EC2, a machine's label keys with a space between each are limited to " + LONGEST_VALUE
                    + " characters");
        }
        return labels;
    }

    private static void checkTag(String key, @Nullable String value) {
        if (key.toLowerCase(Locale.ROOT).startsWith("aws:") || key.startsWith(Marks.PREFIX)) {
            throw unsupported("tag \"" + key + "\" is reserved");
        }
        if (key.isEmpty() || key.length() > LONGEST_KEY || value == null || value.length() > LONGEST_VALUE) {
            throw unsupported("tag \"" + key + "\" does not fit: EC2 takes keys of 1 to " + LONGEST_KEY
                    + " characters and values of up to " + LONGEST_VALUE);
        }
    }

    private static Map<String, String> ofSpecification(MachineSpec spec) {
        Map<String, String> tags = new TreeMap<>(LaunchOptions.of(spec).tags());
        tags.putAll(spec.labels());
        if (!spec.labels().isEmpty()) {
            tags.put(LABELS, String.join(" ", spec.labels().keySet()));
        }
        return tags;
    }

    private static Refusal unsupported(String message) {
        return new Refusal(ErrorCode.UNSUPPORTED, message);
    }
}

package dev.berth.worker.provider;

import com.google.common.collect.ImmutableMap;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import java.util.Map;

/** The labels that say whose an instance or a volume is. Nothing without the right token is ever touched. */
public final class Marks {
    public static final String PREFIX = "berth.";
    public static final String MODEL = PREFIX + "model";
    public static final String MACHINE = PREFIX + "machine";
    public static final String TOKEN = PREFIX + "token";

    private Marks() {}

    public static Map<String, String> of(ModelRef model, Target target) {
        return ImmutableMap.of(
                MODEL,
                model.uuid(),
                MACHINE,
                target.machine().text(),
                TOKEN,
                target.token().text(model));
    }

    /** The refusal for a name that is held by something without this machine's token. */
    public static Refusal conflict(String kind, String name) {
        return Fault.of(ErrorCode.INSTANCE_CONFLICT, kind + " " + name + " already exists and is not this machine's")
                .withHint("Berth has not touched it; rename or remove it, then retry")
                .refusal();
    }

    static void checkLabel(String key) {
        if (key.startsWith(PREFIX)) {
            throw Fault.of(
                            ErrorCode.UNSUPPORTED,
                            "label \"" + key + "\" is reserved: Berth marks instances with " + PREFIX + "*")
                    .withField("labels")
                    .refusal();
        }
    }
}

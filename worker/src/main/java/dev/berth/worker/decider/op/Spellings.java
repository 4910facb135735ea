package dev.berth.worker.decider.op;

import dev.berth.worker.decider.run.OpenRun;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells the sender, once, about an old spelling that Berth read as the new one. */
final class Spellings {
    private static final Pattern LXC = Pattern.compile("(^|/|container=)lxc($|[:/ ])");

    private Spellings() {}

    static void notice(OpenRun run, @Nullable String text) {
        if (text != null && LXC.matcher(text).find()) {
            run.outline(outline -> outline.noting("\"lxc\" is read as \"lxd\""));
        }
    }
}

package dev.berth.cli.architecture;

import com.tngtech.archunit.core.domain.AccessTarget.CodeUnitAccessTarget;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds where code reaches Kafka, a clock, a thread, randomness or I/O, following its calls through Berth's own code. */
final class Effects {
    private static final Pattern EFFECT = Pattern.compile(String.join(
            "|",
            "(org.apache.kafka|org.apache.sshd|org.rocksdb|org.slf4j|io.vertx|io.netty|software.amazon)\\..*",
            "dev.berth.worker.provider.Provider#.*",
            "java.time.(Clock|InstantSource)#.*|java.time.\\w+#now|java.lang.System#(?!arraycopy).*",
            "java.lang.(Thread\\w*|Runtime|Process\\w*)#.*|java.util.Timer#.*|java.util.concurrent\\.(?!TimeUnit).*",
            "java.util\\..*#parallel\\w*",
            "java.(util|security)\\..*Random\\w*#.*|java.util.UUID#randomUUID|java.lang.Math#random",
            "java.util.Collections#shuffle",
            "java.io.(File|RandomAccessFile|Console)\\w*#.*|java.nio.(channels\\..*|file.Files#.*)",
            "java.net\\.(?!URI#|URLEncoder#|URLDecoder#).*|javax.net\\..*"));

    private Effects() {}

    static List<String> of(Collection<JavaClass> classes) {
        Deque<JavaCodeUnit> unvisited = new ArrayDeque<>();
        classes.forEach(each -> unvisited.addAll(each.getCodeUnits()));
        Set<JavaCodeUnit> seen = new HashSet<>(unvisited);
        List<String> effects = new ArrayList<>();
        while (!unvisited.isEmpty()) {
            for (JavaAccess<?> access : unvisited.pop().getAccessesFromSelf()) {
                String target = access.getTargetOwner().getName() + "#" + access.getName();
                if (EFFECT.matcher(target).matches()) {
                    effects.add(access.getDescription());
                } else if (target.startsWith("dev.berth.") && access.getTarget() instanceof CodeUnitAccessTarget call) {
                    call.resolveMember().filter(seen::add).ifPresent(unvisited::add);
                }
            }
        }
        return effects;
    }
}

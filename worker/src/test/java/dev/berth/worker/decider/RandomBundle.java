package dev.berth.worker.decider;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A small valid bundle, drawn so that two of them overlap in most of their names. */
public record RandomBundle(String text, int units) {
    public static RandomBundle draw(Random random) {
        return draw(random, key -> "");
    }

    /** The function gives further fields, each after a comma, for a machine's key or an application's name. */
    public static RandomBundle draw(Random random, UnaryOperator<String> more) {
        List<String> keys = new ArrayList<>();
        List<String> hosts = new ArrayList<>();
        List<String> machines = new ArrayList<>();
        for (String key : List.of("a", "b", "c", "d")) {
            if (random.nextInt(4) > 0) {
                String placement =
                        switch (random.nextInt(8)) {
                            case 0 -> "lxd";
                            case 1, 2 -> hosts.isEmpty() ? "" : "lxd:" + pick(random, hosts);
                            default -> "";
                        };
                machines.add(key + ": {" + settings(random) + more.apply(key)
                        + (placement.isEmpty() ? "" : ", placement: '" + placement + "'") + "}");
                keys.add(key);
                if (placement.isEmpty()) {
                    hosts.add(key);
                }
            }
        }
        List<String> targets = new ArrayList<>(keys);
        targets.add("new");
        List<String> applications = new ArrayList<>();
        int units = 0;
        for (String name : List.of("db", "web", "log")) {
            if (random.nextInt(4) > 0) {
                int count = random.nextInt(4);
                List<String> to = IntStream.range(0, random.nextInt(count + 1))
                        .mapToObj(each -> "'" + (random.nextInt(3) == 0 ? "lxd:" : "") + pick(random, targets) + "'")
                        .toList();
                applications.add(name + ": {num_units: " + count + ", to: " + to + ", max-surge: "
                        + (1 + random.nextInt(2)) + ", " + settings(random) + more.apply(name) + "}");
                targets.add(name);
                IntStream.range(0, count).forEach(ordinal -> targets.add(name + "/" + ordinal));
                units += count;
            }
        }
        return new RandomBundle(
                "machines: {" + String.join(", ", machines) + "}\napplications: {" + String.join(", ", applications)
                        + "}",
                units);
    }

    public static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static String settings(Random random) {
        return "image: " + pick(random, List.of("one", "one", "one", "two")) + ", constraints: mem="
                + pick(random, List.of("1G", "1G", "2G"));
    }
}

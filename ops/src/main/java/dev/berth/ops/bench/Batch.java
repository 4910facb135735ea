package dev.berth.ops.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;

/** One request for machines of mixed kinds, a fifth of them containers on hosts that the same request makes. */
final class Batch implements Scenario {
    @Override
    public String name() {
        return "batch";
    }

    @Override
    public int size() {
        return 50_000;
    }

    @Override
    public List<Figure> run(Standalone berth, int size) {
        String model = berth.api().newModel();
        List<Map<String, ?>> machines = mix(size);
        IntFunction<Figure> cpu = berth.cpuPerItem();
        double seconds = berth.api().run(Api.addMachines(model, "batch", machines), size);
        List<Figure> figures = List.of(Figure.rate("machines", size, seconds), cpu.apply(size));
        berth.api().checkRunning(model, size);
        return figures;
    }

    static List<Map<String, ?>> mix(int size) {
        int fifth = size / 5;
        List<Map<String, ?>> machines = new ArrayList<>(List.of(
                Map.of("count", size - 4 * fifth),
                Map.of(
                        "count",
                        fifth,
                        "constraints",
                        "mem=4G cores=2",
                        "labels",
                        Map.of("role", "web", "team", "shop")),
                Map.of("count", fifth, "base", "ubuntu@22.04", "disks", List.of("default,10G,2")),
                Map.of("count", fifth, "placement", "zone=b", "userData", "#cloud-config\npackages: [nginx]\n")));
        int perHost = 50;
        for (int host = 0; host * perHost < fifth; host++) {
            String type = host % 2 == 0 ? "lxd" : "docker";
            machines.add(Map.of("count", Math.min(perHost, fifth - host * perHost), "placement", type + ":" + host));
        }
        return machines.stream()
                .filter(entry -> !Objects.equals(entry.get("count"), 0))
                .toList();
    }
}

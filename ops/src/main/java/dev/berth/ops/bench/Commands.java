package dev.berth.ops.bench;

import static com.google.common.base.Verify.verify;

import dev.berth.schemas.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Whole commands through the launcher, from starting the process to its exit. */
final class Commands implements Scenario {
    @Override
    public String name() {
        return "commands";
    }

    @Override
    public int size() {
        return 10;
    }

    @Override
    public List<Figure> run(Standalone berth, int size) throws IOException {
        Workshop workshop = berth.workshop();
        String model = berth.api().newModel();
        List<Map<String, ?>> machines = List.of(Map.of("count", size));
        Path file = Files.write(
                workshop.file("small.json"), Json.write(Map.of("op", "add-machines", "machines", machines)));
        List<Figure> figures = new ArrayList<>();
        for (String folder : List.of("new", "used")) {
            ProcessBuilder run = berth.berth("run", file, "--id", folder, "--data-dir", workshop.file(model));
            run.environment().keySet().removeAll(List.of("BERTH_URL", "BERTH_TOKEN"));
            figures.add(new Figure(
                    "berth run, " + folder + " folder", workshop.run(run, 0).seconds(), "s"));
        }
        berth.api().run(Api.addMachines(model, "small", machines), size);
        figures.add(new Figure("berth status", timeStatus(berth, model, size), "s"));
        return figures;
    }

    /** Runs {@code berth status}, which must show so many running machines. */
    static double timeStatus(Standalone berth, String model, int machines, String... filters) {
        ProcessBuilder command = berth.berth("status", "-m", model);
        command.command().addAll(List.of(filters));
        Workshop.Finished status = berth.workshop().run(command, 0);
        verify(
                status.output().endsWith(": " + machines + " running\n"),
                "berth status did not show %s machines",
                machines);
        return status.seconds();
    }
}

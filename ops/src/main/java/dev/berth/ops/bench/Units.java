package dev.berth.ops.bench;

import java.util.List;
import java.util.Map;

/** One request for units, each on a new machine, against one for as many plain machines. */
final class Units implements Scenario {
    @Override
    public String name() {
        return "units";
    }

    @Override
    public int size() {
        return 50_000;
    }

    @Override
    public List<Figure> run(Standalone berth, int size) {
        Api api = berth.api();
        // Units go first, so that the cold run's ratio errs against them.
        String withUnits = api.newModel();
        double units =
                api.run(Map.of("model", withUnits, "op", "add-units", "application", "web", "count", size), size);
        String plain = api.newModel();
        double machines = api.run(Api.addMachines(plain, "plain", List.of(Map.of("count", size))), size);
        api.checkRunning(withUnits, size);
        api.checkRunning(plain, size);
        return List.of(
                Figure.rate("units", size, units),
                Figure.rate("machines", size, machines),
                new Figure("units/machines", machines / units, "speed"));
    }
}

package dev.berth.gateway.view;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.berth.gateway.gather.RequestName;
import dev.berth.gateway.store.Key;
import dev.berth.schemas.result.Result.RequestChanged;
import dev.berth.schemas.summary.RequestState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of a run that it can be found by. */
@JsonIgnoreProperties(ignoreUnknown = true)
record RunTerms(String id, RequestState state) {
    static List<Key> indexes(@Nullable RequestChanged run) {
        return run == null ? List.of() : new RunTerms(run.id(), run.state()).indexes(run.model());
    }

    List<Key> indexes(String model) {
        return List.of(Layout.runsWithId(new RequestName(model, id)), Layout.runsInState(model, state));
    }
}

package dev.berth.worker.provider.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.ProviderContract;
import dev.berth.worker.provider.ProviderSettings;
import dev.berth.worker.provider.TestModel;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class SimProviderTest extends ProviderContract {
    @Override
    protected ProviderSettings settings() {
        return SimSettings.DEFAULT;
    }

    @Test
    void aDeleteFreesCapacity() throws IOException {
        try (TestModel small = new TestModel(new SimSettings(null, 0, 1, null, 0, List.of()).connect())) {
            Provider.Order first = small.machine(plain());
            Provider.Order second = small.machine(plain());
            small.ready(first);
            assertThat(small.failure(second).code()).isEqualTo(ErrorCode.OUT_OF_CAPACITY);

            small.delete(first.target());

            assertThat(small.ready(second).id()).isEqualTo(second.target().name());
        }
    }
}

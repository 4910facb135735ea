package dev.berth.worker.provider.docker;

import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.action.Target;
import dev.berth.worker.provider.Driver;
import dev.berth.worker.provider.DriverProvider;
import dev.berth.worker.provider.transport.Dialer;
import java.io.IOException;

/** The top-level machines of one Docker engine. */
final class DockerProvider extends DriverProvider {
    private final DockerDriver driver;

    DockerProvider(Dialer dialer) {
        this.driver = new DockerDriver(dialer);
    }

    @Override
    protected Driver driver(ModelRef model, Target target) {
        return driver;
    }

    @Override
    public ProviderFacts survey() throws IOException {
        return driver.survey();
    }

    @Override
    public void close() {
        driver.close();
    }
}

package dev.berth.worker.provider.lxd;

import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.provider.DriverProvider;
import dev.berth.worker.provider.transport.Dialer;
import java.io.IOException;

/** The top-level machines of one LXD server or cluster. */
public final class LxdProvider extends DriverProvider {
    private final LxdDriver driver;

    LxdProvider(Dialer dialer) {
        this.driver = new LxdDriver(dialer);
    }

    @Override
    public LxdDriver driver() {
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

package dev.berth.worker.provider.lxd;

import dev.berth.worker.action.Host;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.action.Target;
import dev.berth.worker.provider.Driver;
import dev.berth.worker.provider.DriverProvider;
import dev.berth.worker.provider.transport.Dialer;
import dev.berth.worker.provider.transport.Shell;
import java.io.IOException;

/** The top-level machines of one LXD server or cluster. */
public final class LxdProvider extends DriverProvider {
    private final LxdDriver driver;

    LxdProvider(Dialer dialer) {
        this.driver = new LxdDriver(dialer);
    }

    /** Runs scripts as root in one of its machines. */
    public Shell shell(Host host) {
        return driver.shell(host);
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

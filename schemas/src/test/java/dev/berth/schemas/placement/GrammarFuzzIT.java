package dev.berth.schemas.placement;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import org.junit.jupiter.params.provider.ValueSource;

class GrammarFuzzIT {
    @ValueSource(
            strings = {
                "0/lxd/1",
                "kvm:7",
                "zone=a",
                "[.1]",
                "ssh:me@[::1]:2222",
                "mem=1.5G cores=2 tags=a,^b instance-type=t3\\ x",
                "ubuntu@22.04/edge",
                "fast,10G,2",
                "web/3",
                "1h30m"
            })
    @FuzzTest
    void anyTextIsRefusedOrReadsBackAsWritten(@NotNull String text) {
        new GrammarPropertiesTest().anyTextIsRefusedOrReadsBackAsWritten(text);
    }
}

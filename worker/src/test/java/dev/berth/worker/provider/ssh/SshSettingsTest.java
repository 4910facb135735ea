package dev.berth.worker.provider.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.schemas.placement.SshAddress;
import dev.berth.worker.provider.BackEnds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SshSettingsTest {
    @ParameterizedTest
    @CsvSource({
        "*.lab.example, me@A.Lab.example:2222, true",
        "*.lab.example, lab.example, false",
        "*.lab.example, a.lab.example.org, false",
        "*.lab.example, a.labxexample, false",
        "node?, node7, true",
        "10.0.*, 10.0.3.4, true",
        "10.0.*, 10.0.elsewhere.example, false",
        "db:2222, db:2222, true",
        "db:2222, db, false",
        "db:22, db, true",
        "[2001:db8::*]:2222, [2001:db8::1]:2222, true"
    })
    void theAllowListMatchesWholeHostsAndAnyPortItNames(String entry, String address, boolean allowed) {
        assertThat(settings(entry).allows(SshAddress.parse(address))).isEqualTo(allowed);
    }

    @Test
    void anEntryThatCouldNeverMatchIsRefused() {
        assertThatThrownBy(() -> settings("10.0.0.0/8")).hasMessageContaining("invalid host pattern \"10.0.0.0/8\"");
    }

    private static SshSettings settings(String entry) {
        return BackEnds.bind(SshSettings.class, "{'key': '/k', 'known-hosts': '/h', 'allow': ['%s']}", entry);
    }
}

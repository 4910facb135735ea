package dev.berth.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.text.Json;
import dev.berth.schemas.topic.Topics;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Token   | secret      | {'role':'read'}
            Token   | secret      | {'secret':' ','role':'read'}
            Token   | secret      | {'secret':'two words','role':'read'}
            Token   | role        | {'secret':'s'}
            Token   | role        | {'secret':'s','models':['prod'],'triggers':['t']}
            Token   | models      | {'secret':'s','role':'read','models':[]}
            Token   | models      | {'secret':'s','role':'read','models':['*']}
            Trigger | max         | {'model':'m','application':'web'}
            Trigger | max         | {'model':'m','application':'web','min':3,'max':2}
            Trigger | application | {'model':'m','max':2}
            Trigger | step-in     | {'model':'m','application':'web','max':2,'step-in':0}
            Trigger | cooldown    | {'model':'m','application':'web','max':2,'cooldown':'0s'}
            Webhook | url         | {'url':'ftp://ci.example','secret':'c2VjcmV0'}
            Webhook | url         | {'url':'https://me:pass@ci.example','secret':'c2VjcmV0'}
            Webhook | secret      | {'url':'https://ci.example','secret':'not base64!'}
            Webhook | secret      | {'url':'https://ci.example','secret':'whsec_'}
            Tls     | key         | {'cert':'a.pem'}
            """)
    void aFaultySettingIsRefusedByName(String kind, String field, String json) throws Exception {
        Class<?> type = Class.forName("dev.berth.gateway." + kind + "Settings");

        assertThat(refusedField(() -> read(json, type))).isEqualTo(field);
    }

    @Test
    void aTriggerScalesInWithItsOwnCooldownUnlessGivenAnother() {
        var trigger = read("{'model':'m','application':'web','max':5,'cooldown':'90s'}", TriggerSettings.class);

        assertThat(trigger)
                .isEqualTo(new TriggerSettings("m", "web", 1, 5, 1, Duration.ofSeconds(90), 1, Duration.ofSeconds(90)));
    }

    @Test
    void tokensMustBePresentDistinctAndNameKnownTriggers() {
        TokenSettings admin = TokenSettings.admin("same");

        assertThat(refusedField(() -> gateway(Map.of()))).isEqualTo("tokens");
        assertThat(refusedField(() -> gateway(new TreeMap<>(Map.of("a", admin, "b", admin)))))
                .isEqualTo("tokens.b");
        assertThat(refusedField(() -> gateway(Map.of("a", new TokenSettings("s", null, null, List.of("typo"))))))
                .isEqualTo("tokens.a.triggers");
    }

    @Test
    void noSettingShowsItsSecret() {
        TokenSettings token = TokenSettings.admin("hunter22");
        var webhook =
                read("{'url':'https://ci.example/hunter22?k=hunter22','secret':'hunter22'}", WebhookSettings.class);

        assertThat(List.of(token, webhook, gateway(Map.of("a", token))).toString())
                .doesNotContain("hunter22");
    }

    private static GatewaySettings gateway(Map<String, TokenSettings> tokens) {
        return new GatewaySettings(
                Map.of("ssl.key.password", "hunter22"),
                Topics.DEFAULT,
                Path.of("view"),
                "127.0.0.1",
                0,
                tokens,
                true,
                Map.of(),
                List.of(),
                null);
    }

    private static <T> T read(String json, Class<T> type) {
        return Json.read(json.replace('\'', '"').getBytes(UTF_8), type);
    }

    private static String refusedField(Runnable action) {
        return ((Refusal) Throwables.getRootCause(catchThrowable(action::run)))
                .fault()
                .field();
    }
}

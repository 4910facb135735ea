package dev.berth.gateway.trigger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.gateway.TriggerSettings;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TriggerTest {
    private static final Duration OUT = Duration.ofMinutes(1);
    private static final Duration IN = Duration.ofMinutes(5);
    private static final Trigger TRIGGER =
            new Trigger("web-load", new TriggerSettings("prod", "web", 2, 20, 3, OUT, 1, IN));
    private static final Map<String, String> STRUCTURED =
            Map.of("content-type", "application/cloudevents+json; charset=utf-8");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {}                                        |    | 3  | 1m
            {'direction':'in'}                        |    | -1 | 5m
            {'units':'7'}                             | 7  |    | 1m
            {'direction':'in'};{'direction':'out'}    |    | 3  | 1m
            {'units':'7'};{'units':'12'};{}           | 12 |    | 1m
            """)
    void theStrongestFiringAlertDecides(String labels, Integer units, Integer delta, String cooldown) {
        Request request = alerts("firing", labels, Instant.EPOCH).orElseThrow();

        assertThat(request.op()).isEqualTo(new Op.Scale("web", units, delta, 2, 20, Durations.parse(cooldown)));
        assertThat(request).extracting(Request::model, Request::manager).containsExactly("prod", "web-load");
    }

    @Test
    void resolvedAlertsAskForNothing() {
        assertThat(alerts("resolved", "{}", Instant.EPOCH)).isEmpty();
    }

    @Test
    void copiesOfANotificationShareAnIdAndALaterRepeatDoesNot() {
        Optional<Request> first = alerts("firing", "{}", Instant.EPOCH);

        assertThat(alerts("firing", "{}", Instant.ofEpochSecond(1))).isEqualTo(first);
        assertThat(alerts("firing", "{}", Instant.ofEpochSecond(7))).isNotEqualTo(first);
    }

    @Test
    void anEventIsOneRequestInEitherModeAtAnyTime() {
        Request structured = read(
                        STRUCTURED,
                        "{'specversion':'1.0','type':'t','source':'/a','id':'1','data':{'direction':'in'}}",
                        Instant.EPOCH)
                .orElseThrow();

        assertThat(structured.op()).isEqualTo(new Op.Scale("web", null, -1, 2, 20, IN));
        assertThat(read(binary("/a", "content-type", "application/json"), "{'direction':'in'}", Instant.now()))
                .contains(structured);
        assertThat(read(
                        binary("/a", "content-type", "application/x-www-form-urlencoded"),
                        "{'direction':'in'}",
                        Instant.now()))
                .contains(structured);
        assertThat(read(binary("/a", "ce-direction", "in"), "", Instant.now())).contains(structured);
        assertThat(read(binary("/b", "ce-direction", "in"), "", Instant.now())
                        .orElseThrow()
                        .id())
                .isNotEqualTo(structured.id());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            false | {'alerts':[{'status':'firing','labels':{'direction':'up'}}]}              | direction must be out or in
            false | {'hello':1}                                                               | neither a CloudEvent nor
            false | {                                                                         | not JSON
            true  | {'specversion':'1.0','type':'t','source':'/a'}                            | invalid CloudEvent
            true  | {'specversion':'1.0','type':'t','source':'/a','id':'1','data':{'units':2.5}} | units must be a whole number
            """)
    void whatCannotBeUnderstoodIsRefusedWithTheCause(boolean isEvent, String body, String cause) {
        assertThatThrownBy(() -> read(isEvent ? STRUCTURED : Map.of(), body, Instant.EPOCH))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(cause);
    }

    private static Map<String, String> binary(String source, String header, String value) {
        return Map.of("ce-specversion", "1.0", "ce-type", "t", "ce-source", source, "ce-id", "1", header, value);
    }

    private static Optional<Request> alerts(String status, String labels, Instant now) {
        String alerts = Stream.of(labels.split(";", -1))
                .map(each -> "{'status':'" + status + "','labels':" + each + "}")
                .collect(Collectors.joining(","));
        return read(Map.of(), "{'alerts':[" + alerts + "]}", now);
    }

    private static Optional<Request> read(Map<String, String> headers, String body, Instant now) {
        return TRIGGER.read(headers, body.replace('\'', '"').getBytes(UTF_8), now);
    }
}

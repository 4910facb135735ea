package dev.berth.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinesTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 3, 100})
    void linesAreTheSameHoweverTheBodyIsCut(int chunkSize) {
        byte[] body = "\uFEFF\r\n{a}\r\n\n  \n12345678\n123456789\n{é}".getBytes(UTF_8);
        List<String> seen = new ArrayList<>();
        Lines lines = new Lines(
                8,
                (number, length, text) ->
                        seen.add(number + ":" + (length > 8 ? "long" : new String(text, UTF_8).strip())));

        for (int at = 0; at < body.length; at += chunkSize) {
            lines.accept(Arrays.copyOfRange(body, at, Math.min(body.length, at + chunkSize)));
            assertThat(lines.held()).isLessThanOrEqualTo(8);
        }
        lines.endLine();

        assertThat(seen).containsExactly("2:{a}", "5:12345678", "6:long", "7:{é}");
    }
}

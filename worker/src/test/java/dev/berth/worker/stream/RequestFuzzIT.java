package dev.berth.worker.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RequestFuzzIT {
    static Stream<Arguments> examples() {
        return RequestRecordsTest.EXAMPLES.stream().map(text -> Arguments.of(text.getBytes(UTF_8)));
    }

    @MethodSource("examples")
    @FuzzTest
    void anyRecordIsSetAsideOrAnswered(byte[] record) {
        RequestRecordsTest.checkSetAsideOrAnswered(record);
    }
}

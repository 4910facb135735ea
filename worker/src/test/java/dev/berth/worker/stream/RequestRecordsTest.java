package dev.berth.worker.stream;

import static dev.berth.worker.decider.MemoryPartition.START;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.Requests;
import dev.berth.schemas.result.Result;
import dev.berth.worker.decider.Damage;
import dev.berth.worker.decider.Input;
import dev.berth.worker.decider.MemoryPartition;
import dev.berth.worker.decider.policy.Policies;
import dev.berth.worker.decider.run.DeciderSettings;
import dev.berth.worker.decider.run.Decision;
import dev.berth.worker.decider.state.Publication;
import dev.berth.worker.provider.sim.SimSettings;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestRecordsTest {
    static final List<String> EXAMPLES = Stream.concat(
                    Stream.of(
                                    "'op':'add-machines','atomic':true,'ttl':'2h','machines':[{'count':2,'placement':'lxd:0','base':'ubuntu@22.04','constraints':'mem=1G cores=2','disks':['fast,1G,2'],'labels':{'a':'b'},'userData':'x'}]",
                                    "'op':'add-machines','machines':[{'containerType':'kvm','parent':'0','series':'jammy'},{'instanceId':'i-1','nonce':'n','hardware':'mem=8G','addresses':['192.0.2.1']},{'placement':'ssh:me@host'}]",
                                    "'op':'add-units','application':'db','count':2,'to':['0','lxd'],'networks':['lan'],'timeout':'1h30m'",
                                    "'op':'remove-machines','machines':['0/lxd/1','0'],'force':true,'keepInstance':true",
                                    "'op':'remove-units','units':['web/0'],'dryRun':true",
                                    "'op':'scale','application':'web','delta':2,'min':0,'max':9,'cooldown':'1s','manager':'auto'",
                                    "'op':'apply','stack':'shop','bundle':'machines: {a: {}}','overlays':['series: noble'],'ifRevision':1",
                                    "'op':'block','level':'remove-object','message':'frozen'",
                                    "'op':'retry','request':'units'")
                            .map(fields -> "{'id':'x','model':'m'," + fields + "}"),
                    Stream.of(
                            "{'specversion':'1.0','traceparent':'00-1-2-01','data':{'id':7,'model':'n','op':'add-model','maxMachines':3}}",
                            "{'specversion':'1.0','data_base64':'eyJpZCI6IngiLCJtb2RlbCI6Im0iLCJvcCI6InJlZnJlc2gifQ=='}"))
            .map(text -> text.replace('\'', '"'))
            .toList();

    private static final DeciderSettings SETTINGS =
            new DeciderSettings(Map.of("sim", SimSettings.DEFAULT.rules()), Policies.NONE);

    @Property(seed = "1", tries = 2000, shrinking = ShrinkingMode.OFF)
    void aDamagedRecordIsSetAsideOrAnswered(@ForAll long seed) {
        checkSetAsideOrAnswered(Damage.to(EXAMPLES, new Random(seed)).getBytes(UTF_8));
    }

    @Test
    void theExamplesAreRequests() {
        assertThat(EXAMPLES).allMatch(text -> read(text) instanceof Input.Submitted);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{\"userData\": hunter2}", "{\"user\\u0044ata\": \"hunter2\"", "{\"bundle\": \"x\" hunter2}"})
    void whatIsSetAsideQuotesNoSecret(String record) {
        assertThatThrownBy(() -> read(record))
                .hasMessageContaining("invalid JSON at line 1")
                .hasMessageNotContaining("hunter2");
        assertThat(RequestRecords.excerpt(record.getBytes(UTF_8)))
                .startsWith("{\"")
                .doesNotContain("hunter2");
    }

    @Test
    void norDoesARejectionOrTheExcerptOfAnotherEncoding() {
        assertThat(((Input.Malformed) read("{\"id\":\"x\",\"model\":\"m\"} hunter2"))
                        .fault()
                        .message())
                .contains("Unrecognized token")
                .doesNotContain("hunter2");
        assertThat(RequestRecords.excerpt("{\"userData\":\"hunter2\"}".getBytes(UTF_16LE)))
                .isEqualTo("{…");
    }

    /** It also reads the same after being sent on to another partition, and after being written by a gateway. */
    static void checkSetAsideOrAnswered(byte[] record) {
        Input input;
        try {
            input = RequestRecords.read(record, new RecordHeaders());
        } catch (Refusal setAside) {
            assertThat(RequestRecords.excerpt(record)).hasSizeLessThan(130);
            return;
        }
        assertThat(RequestRecords.read(RequestRecords.value(input, record), RequestRecords.headers(input)))
                .isEqualTo(input);
        if (input instanceof Input.Submitted submitted) {
            assertThat(Requests.read(Requests.write(submitted.request()))).isEqualTo(submitted.request());
        }

        MemoryPartition partition = new MemoryPartition(SETTINGS);
        partition.decide(read("{\"id\":\"model\",\"model\":\"m\",\"op\":\"add-model\",\"maxMachines\":20}"), START);
        partition.decide(
                read("{\"id\":\"units\",\"model\":\"m\",\"op\":\"add-units\",\"application\":\"web\"}"), START);
        partition.commit();
        partition.decide(input, START);
        assertThat(partition.commit())
                .flatExtracting(Decision::results)
                .extracting(Publication::result)
                .anyMatch(result -> result instanceof Result.RequestChanged || result instanceof Result.Resubmitted);
    }

    private static Input read(String record) {
        return RequestRecords.read(record.getBytes(UTF_8), new RecordHeaders());
    }
}

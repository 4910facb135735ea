package dev.berth.worker.decider.ownership;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.schemas.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OwnedFieldsTest {
    private static final Instant TIME = Instant.parse("2027-01-02T10:00:00.750Z");
    private static final Map<String, String> WEB =
            Map.of("num_units", "6", "constraints.mem", "4096", "constraints.cores", "2");
    private static final OwnedFields DEPLOYED = apply(OwnedFields.NONE, "ops", "site", WEB);
    private static final OwnedFields SCALED = DEPLOYED.update("autoscaler", "scale", TIME, Map.of("num_units", "19"));

    @Test
    void anApplyCannotUndoAnAutoscaler() {
        OwnedFields.Applied refused = SCALED.apply("ops", "site", WEB, false);

        assertThat(refused.fields()).isEqualTo(SCALED);
        assertThat(message(refused))
                .isEqualTo(
                        "Apply failed with 1 conflict: conflict with \"autoscaler\" using scale at 2027-01-02T10:00:00Z: .applications.web.num_units");
    }

    @Test
    void forceTakesJustTheFieldsThatItChanges() {
        OwnedFields forced = SCALED.apply("release", "site", WEB, true).fields();

        assertThat(forced.values()).isEqualTo(WEB);
        assertThat(forced.owners())
                .containsEntry("num_units", List.of("release"))
                .containsEntry("constraints.mem", List.of("ops", "release"));
    }

    @Test
    void conflictsAreGroupedByManagerAndAManagerWithTwoStacksIsNamedOnce() {
        OwnedFields shared = apply(
                apply(apply(OwnedFields.NONE, "release", "site", Map.of("labels.tier", "a")), "ops", "site", WEB),
                "ops",
                "other",
                WEB);

        assertThat(message(shared.apply(
                        "me",
                        "site",
                        Map.of("labels.tier", "b", "constraints.mem", "1", "constraints.cores", "1"),
                        false)))
                .isEqualTo("""
                        Apply failed with 3 conflicts: conflicts with "ops":
                        - .applications.web.constraints.cores
                        - .applications.web.constraints.mem
                        conflicts with "release":
                        - .applications.web.labels.tier""");
    }

    @Test
    void theUnitCountOutlivesItsLastOwner() {
        OwnedFields dropped = apply(DEPLOYED, "ops", "site", Map.of());

        assertThat(dropped).isEqualTo(new OwnedFields(Map.of("num_units", "6"), List.of()));
        assertThat(DEPLOYED.withoutStack("site")).isEqualTo(dropped);
    }

    @Test
    void oneManagersStacksNeitherConflictNorDropEachOthersFields() {
        OwnedFields both = apply(
                DEPLOYED, "ops", "other", Map.of("constraints.mem", "8192", "constraints.cores", "2", "image", "a"));

        assertThat(both.values()).containsEntry("num_units", "6").containsEntry("constraints.mem", "8192");
        assertThat(both.owners()).containsEntry("constraints.cores", List.of("ops"));
        assertThat(apply(both, "ops", "site", WEB).values())
                .containsEntry("image", "a")
                .containsEntry("constraints.mem", "4096");
        assertThat(both.withoutStack("other").values()).containsOnlyKeys("num_units", "constraints.cores");
    }

    @Test
    void aValueThatNobodyAskedForHasNoOwner() {
        OwnedFields seeded =
                apply(OwnedFields.NONE, "ops", "site", Map.of("image", "a")).withValue("num_units", "3");

        assertThat(seeded.owners()).containsOnlyKeys("image");
        assertThat(apply(seeded, "other", "site", Map.of("num_units", "4")).values())
                .containsEntry("num_units", "4");
    }

    @Test
    void repeatingAnOperationChangesNothingAndUpdatesDoNotPileUp() {
        assertThat(apply(DEPLOYED, "ops", "site", WEB)).isEqualTo(DEPLOYED);
        assertThat(SCALED.update("other", "scale", TIME.plusSeconds(5), Map.of("num_units", "19")))
                .isEqualTo(SCALED);
        assertThat(SCALED.update("autoscaler", "scale", TIME.plusSeconds(5), Map.of("num_units", "20"))
                        .claims())
                .hasSize(2);
    }

    @Test
    void theRecordSurvivesJsonAndASoleOwnerListsNoPaths() {
        assertThat(Json.read(Json.write(SCALED), OwnedFields.class)).isEqualTo(SCALED);
        assertThat(Json.read(Json.write(DEPLOYED), OwnedFields.class)).isEqualTo(DEPLOYED);
        assertThat(new String(Json.write(DEPLOYED), UTF_8))
                .endsWith("\"claims\":[{\"owner\":{\"manager\":\"ops\",\"stack\":\"site\"}}]}");
    }

    private static OwnedFields apply(OwnedFields before, String manager, String stack, Map<String, String> fields) {
        OwnedFields.Applied applied = before.apply(manager, stack, fields, false);
        assertThat(applied.conflicts()).isEmpty();
        return applied.fields();
    }

    private static String message(OwnedFields.Applied applied) {
        return Conflict.message(applied.conflicts().stream()
                .map(conflict -> conflict.under(".applications.web"))
                .toList());
    }
}

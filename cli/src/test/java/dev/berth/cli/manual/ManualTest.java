package dev.berth.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.berth.cli.config.Configuration;
import dev.berth.cli.config.ConfigurationFile;
import dev.berth.cli.testing.Launcher;
import dev.berth.cli.testing.Shell;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.request.Op;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the manual's links and names against the product. {@link ManualIT} runs its commands. */
class ManualTest {
    private static final Pattern COMMAND =
            Pattern.compile("(?m)(?:^|^\\$ |^sudo |\\./)berth ([a-z][a-z-]*)([^|#\\n]*)");
    private static final Pattern OPTION = Pattern.compile("(?<= )--?[a-z][a-z-]*");

    @TempDir
    Path home;

    @ParameterizedTest
    @MethodSource("dev.berth.cli.manual.Page#all")
    void everyCommandAndOptionThatIsShownExists(Page page) {
        String shown = Stream.concat(
                        page.shellBlocks().stream().map(Page.Block::text), page.inProse("`([^`]+)`").stream())
                .collect(Collectors.joining("\n"));

        assertThat(COMMAND.matcher(shown).results().toList()).allSatisfy(command -> {
            String help =
                    Shell.in(home).berth("help " + command.group(1)).exits(0).out();
            assertThat(options(command.group(2))).as(command.group()).isSubsetOf(options(help));
        });
    }

    @Test
    void everyErrorCodeIsListedOnceUnderWhetherItIsRetryable() {
        String[] sections = Page.named("docs/errors.md").text().split("## Retryable", -1);

        for (boolean retryable : List.of(false, true)) {
            assertThat(new Page(home, sections[retryable ? 1 : 0]).inProse("(?m)^\\| `([a-z-]+)`"))
                    .containsExactlyInAnyOrderElementsOf(Stream.of(ErrorCode.values())
                            .filter(code -> code.retryable() == retryable)
                            .map(ErrorCode::toString)
                            .toList());
        }
    }

    @Test
    void everyOpAndConstraintIsInTheReference() {
        assertThat(Page.named("docs/requests.md").inProse("`([^`]+)`"))
                .containsAll(Stream.of(Op.class.getPermittedSubclasses())
                        .map(op -> op.getAnnotation(JsonTypeName.class).value())
                        .toList())
                .containsAll(
                        Stream.of(Constraint.values()).map(Constraint::toString).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"ops/docker/berth.yaml", "ops/kubernetes/berth.conf"})
    void theConfigurationsThatAreDeployedAreValid(String name) {
        Configuration config = ConfigurationFile.read(
                        Launcher.CHECKOUT.resolve(name), ConfigurationFile.Role.WORKER, Map.of())
                .values();

        assertThat(config.kafkaClient()).containsEntry("bootstrap.servers", "kafka:9092");
        assertThat(config.providers()).containsOnlyKeys("sim");
    }

    private static List<String> options(String text) {
        return OPTION.matcher(text).results().map(found -> found.group()).toList();
    }
}

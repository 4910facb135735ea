package dev.berth.cli.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.berth.worker.provider.ProviderRules;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses BERTH = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("dev.berth");

    @Test
    void onlyTheCommandJoinsTheGatewayAndTheWorker() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("schemas")
                .definedBy("dev.berth.schemas..")
                .layer("worker")
                .definedBy("dev.berth.worker..")
                .layer("gateway")
                .definedBy("dev.berth.gateway..")
                .layer("cli")
                .definedBy("dev.berth.cli..")
                .whereLayer("schemas")
                .mayNotAccessAnyLayer()
                .whereLayer("worker")
                .mayOnlyAccessLayers("schemas")
                .whereLayer("gateway")
                .mayOnlyAccessLayers("schemas")
                .ensureAllClassesAreContainedInArchitecture()
                .check(BERTH);
    }

    @Test
    void theContractNeedsOnlyJacksonAndItsParsers() {
        classes()
                .that()
                .resideInAPackage("dev.berth.schemas..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.berth.schemas..", "java..", "com.fasterxml.jackson..", "org.yaml..", "org.jspecify..")
                .check(BERTH);
    }

    @Test
    void packagesAreNamedForTheDomain() {
        noClasses()
                .should()
                .resideInAnyPackage("..util..", "..utils..", "..common..", "..impl..")
                .check(BERTH);
    }

    @Test
    void everyPackageDeclaresItsNullness() {
        assertThat(BERTH.stream().map(JavaClass::getPackage).distinct())
                .allMatch(each -> each.isAnnotatedWith(NullMarked.class), "has a @NullMarked package-info");
    }

    @Test
    void theDeciderAndTheProvidersRulesArePure() {
        List<JavaClass> pure = BERTH.stream()
                .filter(each -> each.getPackageName().startsWith("dev.berth.worker.decider")
                        || each.isAssignableTo(ProviderRules.class))
                .toList();

        assertThat(pure).extracting(JavaClass::getSimpleName).contains("Decider", "SimRules");
        assertThat(Effects.of(pure)).isEmpty();
    }

    @Test
    void anEffectIsFoundThroughOtherClassesLambdasAndMethodReferences() {
        JavaClasses sample = new ClassFileImporter().importClasses(SeemsPure.class, Helper.class);

        assertThat(Effects.of(List.of(sample.get(SeemsPure.class))))
                .hasSize(2)
                .anyMatch(effect -> effect.contains("Instant.now"))
                .anyMatch(effect -> effect.contains("UUID.randomUUID"));
    }

    static final class SeemsPure {
        Supplier<Object> decide() {
            return () -> List.of(Helper.sources(), Duration.ofSeconds(1));
        }
    }

    static final class Helper {
        private Helper() {}

        static List<Supplier<Object>> sources() {
            return List.of(Instant::now, () -> UUID.randomUUID().toString());
        }

        static long neverCalled() {
            return System.nanoTime();
        }
    }
}

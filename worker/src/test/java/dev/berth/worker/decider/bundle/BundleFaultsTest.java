package dev.berth.worker.decider.bundle;

import static dev.berth.worker.decider.bundle.Bundles.faults;
import static dev.berth.worker.decider.bundle.Bundles.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BundleFaultsTest {
    @Test
    void everyFaultComesAtOnceInReadingOrderWithWhatCouldBeRead() {
        BundleReader.Reading reading = BundleReader.read("""
                applications:
                  web:
                    num_unit: 2
                    constraints: mem=lots
                    to: [7, dbb]
                  db: {num_units: 1, constraints: mem=1G}
                machines:
                  0:
                  "0":
                """, "b.yaml", List.of());

        assertThat(reading.faults())
                .extracting(fault -> fault.at() + " " + fault.code() + " " + fault.field())
                .containsExactly(
                        "b.yaml:3:5 invalid-bundle .applications.web.num_unit",
                        "b.yaml:4:5 invalid-constraints .applications.web.constraints",
                        "b.yaml:5:10 machine-not-found .applications.web.to",
                        "b.yaml:5:13 application-not-found .applications.web.to",
                        "b.yaml:9:3 duplicate-urn .machines.0");
        assertThat(reading.faults().get(4).message()).contains("b.yaml:8:3", "b.yaml:9:3");
        assertThat(reading.bundle().applications().get("db").fields()).containsEntry("constraints.mem", "1024");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                                        | invalid-bundle | neither machines nor applications
            machines:                                                 | invalid-bundle | neither machines nor applications
            [a]                                                       | invalid-bundle | found a list
            machine: {0: }                                            | invalid-bundle | did you mean "machines"
            machines: {0: {constraint: mem=1G}}                       | invalid-bundle | did you mean "constraints"
            machines: {0: {userData: x}}                              | invalid-bundle | did you mean "user-data"
            machines: {0: {storage: {a: 1G}}}                         | invalid-bundle | a machine takes disks
            machines: {05: }                                          | invalid-bundle | invalid machine key
            machines: {new: }                                         | invalid-bundle | ambiguous
            {machines: {a: }, applications: {a: }}                    | invalid-bundle | ambiguous
            machines: {0: big}                                        | invalid-bundle | found "big"
            machines: {0: {protect: maybe}}                           | invalid-bundle | true or false
            machines: {0: {image: a, image: b}}                       | invalid-bundle | given twice
            machines: {0: {labels: {a: b, a: c}}}                     | invalid-bundle | given twice
            machines: {0: {series: jammy, base: ubuntu@24.04}}        | invalid-bundle | set the same thing
            machines: {0: {series: jamy}}                             | invalid-base | jamy
            machines: {0: {constraints: {mem: 4G}}}                   | invalid-constraints | mem=4G cores=2
            machines: {0: {user-data: 'include-file://x'}}            | invalid-bundle | cannot include
            machines: {0: {user-data: !include x}}                    | invalid-bundle | the tag !include
            machines: {0: {disks: '1G,0'}}                            | invalid-disks | count
            machines: {0: {disks: '1G,65'}}                           | limit-exceeded | 64 volumes
            machines: {0: {placement: 3}}                             | invalid-placement | use lookup
            machines: {0: {placement: 'lxd:3'}}                       | machine-not-found | not declared
            machines: {0: {placement: 'lxd:0'}}                       | invalid-placement | cycle
            machines: {0: {lookup: 1, image: a}}                      | invalid-bundle | cannot go with lookup
            machines: {0: {lookup: {labels: {}}}}                     | invalid-bundle | not empty
            machines: {0: {import: i}, 1: {import: i}}                | instance-conflict | same instance
            machines: {0: *nothing}                                   | invalid-bundle | no anchor
            machines: &m {0: *m}                                      | invalid-bundle | no anchor
            machines: {0: {<<: 1}}                                    | invalid-bundle | merge key
            machines: {0: {image: {{ image }}}}                       | invalid-bundle | template
            machines: {0: {image: "a}}                                | invalid-bundle | invalid YAML
            machines: {0: {image: "\\UFFFFFFFF"}}                     | invalid-bundle | invalid YAML
            machines: {0: &m {image: [a]}, 1: *m, 2: {<<: *m}}        | invalid-bundle | found a list
            applications: {a: , a: }                                  | duplicate-urn | declared twice
            applications: {Web: }                                     | invalid-bundle | invalid application name
            applications: {a: {disks: 1G}}                            | invalid-bundle | takes storage
            applications: {a: {num_units: -1}}                        | invalid-bundle | whole number
            applications: {a: {max-surge: 0}}                         | invalid-bundle | from 1
            applications: {a: {num_units: 1, scale: 2}}               | invalid-bundle | set the same thing
            applications: {a: {num_units: 1, to: [new, new]}}         | invalid-placement | too many placements
            applications: {a: {to: lxd}}                              | application-not-found | lxd:new
            applications: {a: {to: [lxd: 0]}}                         | invalid-placement | no space after the colon
            applications: {a: {to: 'foo:new'}}                        | invalid-placement | invalid container type
            applications: {a: {to: b/1}, b: {num_units: 1}}           | unit-not-found | b has 1 unit
            applications: {a: {to: b}, b: {to: c}, c: {to: b/0}}      | invalid-placement | cycle: b → c → b
            applications: {a: {to: a}}                                | invalid-placement | cycle: a → a
            {machines: {0: }, applications: {a: {num_units: 100000}}} | limit-exceeded | 100001
            """)
    void aFaultNamesItsCauseOnce(String text, String code, String words) {
        assertThat(faults(text)).singleElement().satisfies(fault -> {
            assertThat(fault.code()).hasToString(code);
            assertThat(fault.message() + " " + fault.hint()).contains(words);
            assertThat(fault.at().line()).isEqualTo(1);
        });
    }

    @Test
    void oneBadEntryHidesNoOtherFaultOfItsList() {
        assertThat(faults("applications: {a: {num_units: 1, to: [7, b/5]}, b: {num_units: 1, to: a}}"))
                .extracting(fault -> fault.message().replaceFirst(":.*", ""))
                .containsExactly(
                        "placements form a cycle",
                        "machine \"7\" is not declared in this bundle",
                        "too many placements",
                        "there is no unit b/5");
    }

    @Test
    void aTabOrAControlCharacterIsNamedWithItsLineInEachFile() {
        assertThat(faults("machines:\n  0:\n\t1:\n", "machines:\n  a\u0000:"))
                .extracting(fault -> fault.at() + " " + fault.hint())
                .containsExactly(
                        "b.yaml:3:1 indent with spaces", "overlay 1:2:4 remove it, and save the file as UTF-8");
    }

    @Test
    void spacesThatLookPlainButAreNotAreNamed() {
        assertThat(faults("machines:\n  0:\t\n", "machines:\n\u00a0\u00a01:\n", "series:\u00a0jammy\n\nmachines: {}"))
                .extracting(fault -> fault.at().line() + " " + fault.message())
                .containsExactly(
                        "2 invalid YAML: there is a tab here",
                        "2 invalid YAML: there is a no-break space (U+00A0) before this key",
                        "3 invalid YAML: there is a no-break space (U+00A0) on line 1");
        assertThat(faults("machines: {0: {constraints: mem=1G\u00a0cores=2}}"))
                .extracting(Fault::message)
                .containsExactly("the constraints have a no-break space (U+00A0)");
    }

    @Test
    void thereMayBe64Documents() {
        String most = "---\nmachines: {}\n".repeat(64);

        assertThat(faults(most)).isEmpty();
        assertThat(faults(most, "machines: {}")).extracting(Fault::code).containsExactly(ErrorCode.LIMIT_EXCEEDED);
    }

    @Test
    void faultsAreBoundedAndSaySo() {
        List<Fault> faults = faults("machines:\n" + lines(5000, " %d: {protect: maybe}"));

        assertThat(faults)
                .hasSize(101)
                .last()
                .extracting(Fault::message)
                .isEqualTo("there are more faults than these 100");
    }

    @Test
    void aliasesCannotExpandWithoutBound() {
        String lists = "a0: &a0 [x]\n" + doubling("a%d: &a%1$d [*a%d, *a%2$d]\n");
        String maps = "a0: &a0 {x: y}\n" + doubling("a%d: &a%1$d {l: *a%d, r: *a%2$d}\n");
        String text = "m: &m {user-data: " + "x".repeat(100_000) + "}\nmachines:\n" + lines(1000, " %d: *m");

        for (String bomb : List.of(lists, maps, text)) {
            assertThat(faults(bomb)).singleElement().satisfies(fault -> {
                assertThat(fault.code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED);
                assertThat(fault.message()).contains("aliases expanded");
            });
        }
    }

    @Test
    void nestingStopsAt32LevelsAlsoThroughAliases() {
        String deepest = "machines: {}\na: &a " + "[".repeat(31) + "]".repeat(31);

        assertThat(faults(deepest + "\nb: *a")).isEmpty();
        for (String tooDeep : List.of(deepest + "\nb: [*a]", "[".repeat(500_000))) {
            assertThat(faults(tooDeep)).extracting(Fault::message).containsExactly("nesting is limited to 32 levels");
        }
    }

    @Test
    void aBundleMayHaveExactlyTheMostItems() {
        Bundle bundle =
                read("m: &m {constraints: mem=1G, labels: {a: b}}\napplications: {a: {num_units: 50000}}\nmachines:\n"
                        + lines(50_000, " %d: *m"));

        assertThat(Bundles.Deployment.of(bundle).machines).isEqualTo(100_000);
    }

    @Property(tries = 2000, seed = "4")
    void aDamagedFileIsReadOrRefusedWithAPlace(
            @ForAll @IntRange(max = 10_000) int offset,
            @ForAll @IntRange(max = 8) int cut,
            @ForAll
                    @StringLength(max = 3)
                    @Chars({' ', '\n', '\t', ':', '-', '[', '{', '}', '&', '*', '!', '"', '?', '#', '0', 'a', '/', '%'})
                    String insert) {
        int at = offset % (BundleReaderTest.FULL.length() - cut);
        String text = new StringBuilder(BundleReaderTest.FULL)
                .replace(at, at + cut, insert)
                .toString();

        BundleReader.Reading reading = BundleReader.read(text, "b.yaml", List.of());

        assertThat(reading.faults()).allMatch(fault -> fault.at() != null);
        assertThat(Bundles.layout(reading.bundle()).faults()).isEmpty();
    }

    private static String lines(int count, String format) {
        return IntStream.range(0, count).mapToObj(format::formatted).collect(Collectors.joining("\n"));
    }

    private static String doubling(String format) {
        return IntStream.range(1, 28)
                .mapToObj(level -> format.formatted(level, level - 1))
                .collect(Collectors.joining());
    }
}

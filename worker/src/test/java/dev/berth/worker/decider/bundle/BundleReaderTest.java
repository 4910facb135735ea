package dev.berth.worker.decider.bundle;

import static dev.berth.worker.decider.bundle.Bundles.read;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Position;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.Placement;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.decider.work.SpecLimits;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BundleReaderTest {
    static final String FULL = """
            # Everything that Berth acts on.
            default-base: ubuntu@22.04/stable
            machines:
              db:
                constraints: mem=4G cpu-cores=2 arch=
                disks: ["fast,10G,2", 1G]
                networks: [lan, wan]
                labels: {release: 22.10, a.b: "x y"}
                image: golden
                protect: true
                placement: zone=a
                user-data: |
                  #cloud-config
                  packages: [jq]
              old: {import: i-123}
              shared: {lookup: 3/lxd/0}
              tagged: {lookup: {labels: {role: ci}}}
            applications:
              web:
                initial-units: 2
                max-surge: 3
                storage: {logs: 1G}
                to: [db, "lxd:shared"]
            """;

    @Test
    void aMachineHasTheFieldsThatWereWrittenInOneSpelling() {
        Settings settings = read(FULL).machines().get("db").settings();

        assertThat(settings.fields())
                .isEqualTo(ImmutableMap.builder()
                        .put("base", "ubuntu@22.04")
                        .put("constraints.mem", "4096")
                        .put("constraints.cores", "2")
                        .put("constraints.arch", "")
                        .put("disks", "fast,10240M,2 1024M,1")
                        .put("networks", "lan wan")
                        .put("labels.release", "22.10")
                        .put("labels.a.b", "x y")
                        .put("image", "golden")
                        .put("protect", "true")
                        .put("placement", "zone=a")
                        .put("user-data", "#cloud-config\npackages: [jq]\n")
                        .buildOrThrow());
        assertThat(Settings.of(settings.fields())).isEqualTo(settings);
        assertThat(SpecLimits.volumes(settings.disksAndStorage()))
                .containsExactly(new Volume("fast", 10240), new Volume("fast", 10240), new Volume("", 1024));
    }

    @Test
    void anAbsentCountIsNotZeroAndInitialUnitsClaimNothing() {
        Bundle.Application web = read(FULL).applications().get("web");

        assertThat(web.numUnits()).isNull();
        assertThat(web.unitsAtCreation()).isEqualTo(2);
        assertThat(web.fields()).isEqualTo(Map.of("base", "ubuntu@22.04", "max-surge", "3", "storage.logs", "1024M,1"));
        assertThat(Settings.of(web.fields())).isEqualTo(web.settings());
        assertThat(read("services: {web: {scale: 0}}").applications().get("web").fields())
                .isEqualTo(Map.of("num_units", "0"));
    }

    @Test
    void existingMachinesAreImportedOrLookedUp() {
        Map<String, Bundle.Machine> machines = read(FULL).machines();

        assertThat(machines.get("old").imported()).isEqualTo("i-123");
        assertThat(machines.get("shared").lookup()).isEqualTo(new Bundle.Lookup.ById(MachineId.parse("3/lxd/0")));
        assertThat(machines.get("tagged").lookup()).isEqualTo(new Bundle.Lookup.ByLabels(Map.of("role", "ci")));
        assertThat(machines.get("tagged").settings().fields()).isEmpty();
    }

    @Test
    void aLaterFaultIsLocatedAtItsField() {
        Origin origin = read(FULL).machines().get("db").origin();
        Fault fault = Fault.of(ErrorCode.UNSUPPORTED, "no");

        assertThat(Stream.of("constraints.mem", "labels.a.b", "userData", "base")
                        .map(field -> origin.locate(fault.withField(field))))
                .extracting(each -> each.field() + " " + each.at())
                .containsExactly(
                        ".machines.db.constraints.mem b.yaml:5:5",
                        ".machines.db.labels.a.b b.yaml:8:30",
                        ".machines.db.user-data b.yaml:12:5",
                        ".machines.db.base b.yaml:4:3");
    }

    @Test
    void aByteOrderMarkAndOtherLineEndsChangeNothing() {
        assertThat(read("\uFEFF" + FULL.replace("\n", "\r\n"))).isEqualTo(read(FULL));
        assertThat(read(FULL.replace("\n", "\r"))).isEqualTo(read(FULL));
        assertThat(read("\uFEFFmachines: {0: }")).isEqualTo(read("machines: {0: }"));
    }

    @Test
    void charactersOutsideTheBasicPlaneSurviveAtAnyOffset() {
        for (String pad : List.of("", "x")) {
            String text = pad + "🚢".repeat(2000);
            assertThat(read("machines: {0: {user-data: " + text + "}}")
                            .machines()
                            .get("0")
                            .settings()
                            .userData())
                    .isEqualTo(text);
        }
    }

    @Test
    void machinesComeByNumberThenAsWrittenWithHostsFirst() {
        Bundle bundle = read("machines: {zed: , 10: , 1: {placement: 'lxd:zed'}, '9': , abe: {placement: kvm}}");

        assertThat(bundle.machines().keySet()).containsExactly("9", "10", "zed", "abe", "1");
        assertThat(bundle.machines().get("1").host()).isEqualTo("zed");
        assertThat(bundle.machines().get("abe").placement())
                .isEqualTo(new Placement.InContainer(ContainerType.KVM, null));
    }

    @Test
    void ownKeysWinOverMergedOnesAndEarlierMergesOverLater() {
        Bundle bundle = read("""
                variables:
                  small: &small {constraints: mem=1G, image: a}
                  large: &large {constraints: mem=8G, image: b, protect: yes}
                machines:
                  0: {<<: [*small, *large], image: c}
                """);

        assertThat(bundle.machines().get("0").settings().fields())
                .isEqualTo(Map.of("constraints.mem", "1024", "image", "c", "protect", "true"));
    }

    @Test
    void charmMattersArePassedOverWithOneNotice() {
        Bundle bundle = read("""
                ---
                saas: {db: {url: "admin/m.db"}}
                machines: {}
                applications:
                  ntp: {charm: ntp, constraints: "", series: "", to: [], storage: {}}
                  web:
                    charm: ch:web
                    num_units: "1"
                    to: lxc:new
                    options: {key: "include-file://key", key: !!binary aGk=}
                relations: [[ntp, web]]
                ---
                """);

        assertThat(bundle.applications().get("ntp").fields()).isEmpty();
        assertThat(bundle.notices())
                .containsExactly(
                        "Berth provides machines and does not run charms, so it passed over: charm, options, relations, saas",
                        "lxc is read as lxd");
    }

    @ParameterizedTest
    @CsvSource({"bundle", "series"})
    void nodeSelectorsOfAKubernetesBundleArePassedOver(String key) {
        Bundle bundle = read(key + ": kubernetes\napplications: {db: {scale: 2, placement: a=b, to: [c=d]}}");

        assertThat(bundle.applications().get("db").fields()).isEqualTo(Map.of("num_units", "2"));
        assertThat(bundle.notices()).singleElement().asString().endsWith("placement, to");
    }

    @Test
    void anOverlayMayUseTheBundlesAnchors() {
        Bundle bundle = read("count: &count 3\napplications: {}", "applications: {web: {num_units: *count}}");

        assertThat(bundle.applications().get("web").numUnits()).isEqualTo(3);
    }

    @Test
    void overlaysReplaceValuesMergeMapsAndRemoveWhatIsEmpty() {
        Bundle bundle = read("""
                machines: {0: , 1: }
                services:
                  web: {num_units: 2, to: [0, 1], series: focal, image: a, labels: {keep: a, change: a, drop: a}}
                  gone: {num_units: 1}
                ---
                applications:
                  gone:
                  web: {scale: 3, base: ubuntu@24.04, image: , labels: {change: b, drop: }}
                """, "machines: {5: }\napplications: {web: {to: [5]}, added: {charm: x}}");

        assertThat(bundle.machines()).containsOnlyKeys("5");
        assertThat(bundle.applications()).containsOnlyKeys("web", "added");
        Bundle.Application web = bundle.applications().get("web");
        assertThat(web.fields())
                .isEqualTo(Map.of("num_units", "3", "base", "ubuntu@24.04", "labels.keep", "a", "labels.change", "b"));
        assertThat(web.origin().at("to")).isEqualTo(new Position("overlay 1", 2, 22));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # bundle | machine | application                                  | to      | machine's | application's
                     |         |                                              | 0       |       |
            focal    | jammy   |                                              | 0       | 22.04 | 22.04
            focal    | jammy   |                                              | lxd:0   | 22.04 | 20.04
            focal    |         | series: noble                                | 0       | 20.04 | 24.04
                     |         | series: noble, base: ubuntu@24.04            | 0       | 24.04 | 24.04
                     |         | series: noble                                | lxd:0   |       | 24.04
                     |         | series: noble                                | first/0 | 24.04 | 24.04
            focal    | jammy   |                                              | first   | 22.04 | 22.04
            focal    | jammy   | charm: "cs:~team/xenial/web-7"               | 0       | 22.04 | 16.04
                     |         | charm: "ch:amd64/jammy/web-7", series: noble | new     |       | 24.04
            focal    |         | charm: ./xenial/web                          | new     | 20.04 | 20.04
            """)
    void basesFollowThePrecedence(
            String bundleBase, String machineBase, String application, String to, String machine, String expected) {
        Bundle bundle = read("""
                series: %s
                machines: {0: {series: %s}}
                applications:
                  first: {num_units: 1, to: 0}
                  web: {num_units: 1, to: "%s", %s}
                """.formatted(bundleBase, machineBase, to, requireNonNullElse(application, "")));

        assertThat(bundle.machines().get("0").settings().base())
                .isEqualTo(machine == null ? null : new Base("ubuntu", machine));
        assertThat(bundle.applications().get("web").settings().base())
                .isEqualTo(expected == null ? null : new Base("ubuntu", expected));
    }

    @Test
    void jujusWindowsSeriesAreBases() {
        assertThat(Bundles.read("applications: {a: {series: win2016}, b: {charm: 'cs:~team/win2012hvr2/nova-3'}}")
                        .applications()
                        .values())
                .extracting(application -> application.settings().base())
                .containsExactly(new Base("windows", "2016"), new Base("windows", "2012hvr2"));
    }
}

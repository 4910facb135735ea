package dev.berth.worker.provider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.action.MachineSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class CatalogTest {
    private static final Abilities ABLE = new Abilities(
            "a test machine",
            Set.of(Constraint.MEM, Constraint.ZONES, Constraint.IMAGE_ID),
            false,
            new Volume("default", 1024),
            base -> Optional.empty());
    private static final Catalog CATALOG = new Catalog(
            Images.of(Map.of("jammy", "old", "ubuntu@24.04", "new")),
            List.of("front"),
            Map.of("fast", "nvme"),
            Set.of(Constraint.TAGS));

    private final FakeSite site = FakeSite.topLevel();

    @Test
    void anImageComesFromTheRequestOrElseTheBaseHoweverItIsSpelled() {
        assertThat(settle(spec -> spec).image()).isEqualTo("new");
        assertThat(settle(spec -> spec.base(Base.parse("ubuntu@22.04"))).image())
                .isEqualTo("old");
        assertThat(settle(spec -> spec.image("mine")).image()).isEqualTo("mine");
        assertThat(settle(spec -> spec.constraints(Constraints.parse("image-id=mine")))
                        .image())
                .isEqualTo("mine");
        assertThatThrownBy(() -> settle(spec -> spec.base(Base.parse("focal"))))
                .hasMessage("no image for a test machine with the base ubuntu@20.04");
    }

    @Test
    void aBaseAndItsSeriesCannotBothBeMapped() {
        assertThatThrownBy(() -> Images.of(Map.of("jammy", "a", "ubuntu@22.04", "b")))
                .hasMessage("the image for ubuntu@22.04 is given twice");
    }

    @Test
    void anIgnoredConstraintIsDroppedWithANoticeAndAnyOtherIsRefused() {
        assertThat(settle(spec -> spec.constraints(Constraints.parse("mem=1G tags=a arch=")))
                        .constraints())
                .hasToString("mem=1024");
        assertThat(site.notices()).singleElement().asString().contains("\"tags\"");
        assertThatThrownBy(() -> settle(spec -> spec.constraints(Constraints.parse("cores=2"))))
                .hasMessage("a test machine cannot honour the constraint \"cores\"");
    }

    @Test
    void disksGetTheirPoolsAndSizes() {
        assertThat(settle(spec -> spec.volumes(List.of(new Volume("fast", 0), new Volume("", 5))))
                        .volumes())
                .containsExactly(new Volume("nvme", 1024), new Volume("default", 5));
    }

    @Test
    void theZoneIsOneThatTheConstraintAllows() {
        Constraints zones = Constraints.parse("zones=a,b");

        assertThat(settle(spec -> spec.constraints(zones)).zone()).isEqualTo("a");
        assertThat(settle(spec -> spec.constraints(zones).zone("b")).zone()).isEqualTo("b");
        assertThat(settle(spec -> spec.constraints(zones).directive("zone=b")).zone())
                .isEqualTo("b");
        assertThatThrownBy(() -> settle(spec -> spec.constraints(zones).directive("zone=c")))
                .hasMessageContaining("zone \"c\"");
    }

    @Test
    void userDataUnlistedNetworksAndReservedLabelsAreRefusedByName() {
        assertThatThrownBy(() -> settle(spec -> spec.userData("x"))).hasMessageContaining("user data");
        assertThatThrownBy(() -> settle(spec -> spec.networks(List.of("front", "back"))))
                .hasMessage("network \"back\" is not offered");
        assertThatThrownBy(() -> settle(spec -> spec.labels(Map.of(Marks.TOKEN, "x"))))
                .hasMessageContaining("\"berth.token\" is reserved");
    }

    private MachineSpec settle(UnaryOperator<MachineSpec.Builder> change) {
        return CATALOG.settle(
                change.apply(MachineSpec.of(Base.DEFAULT).toBuilder()).build(), site, ABLE);
    }
}

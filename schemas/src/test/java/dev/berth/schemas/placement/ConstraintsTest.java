package dev.berth.schemas.placement;

import static dev.berth.schemas.Refusals.faultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.schemas.error.ErrorCode;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConstraintsTest {
    private static final Set<Constraint> SIZING = Set.of(Constraint.MEM, Constraint.CORES);

    @Test
    void aNoBreakSpaceIsNamedAndNotTakenForPartOfAValue() {
        assertThatThrownBy(() -> Constraints.parse("tags=fast\u00a0mem=4G")).hasMessageContaining("no-break space");
    }

    @Test
    void valuesAreTypedAndSizesAreInMebibytes() {
        Constraints constraints = Constraints.parse(" zones=west\\ 1,east  mem=2.5G cpu-cores=3 container=lxc ");

        assertThat(constraints.amount(Constraint.MEM)).isEqualTo(2560);
        assertThat(constraints.word(Constraint.CONTAINER)).contains("lxd");
        assertThat(constraints.words(Constraint.ZONES)).containsExactly("west 1", "east");
        assertThat(constraints).hasToString("container=lxd cores=3 mem=2560 zones=west\\ 1,east");
    }

    @Test
    void anEmptyValueCancelsTheInheritedOne() {
        assertThat(merge("mem= allocate-public-ip= cores=2", "mem=8G cores=1 arch=arm64 allocate-public-ip=true"))
                .hasToString("arch=arm64 cores=2");
    }

    @Test
    void anInstanceTypeAndSizesDisplaceEachOtherAcrossLayers() {
        assertThat(merge("instance-type=big", "mem=8G arch=arm64")).hasToString("arch=arm64 instance-type=big");
        assertThat(merge("cores=2", "instance-type=big")).hasToString("cores=2");
    }

    @Test
    void anInstanceTypeAndSizesCannotShareALayer() {
        assertThat(faultOf(() -> merge("instance-type=big mem=1G", "")).message())
                .contains("\"instance-type\" and \"mem\" conflict");
    }

    @Test
    void aMisspeltKeyGetsTheNearestOne() {
        assertThat(faultOf(() -> Constraints.parse("root_disk=8G")).hint()).isEqualTo("did you mean \"root-disk\"?");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mem=1G instance-type=big\\", "tags=a\\  arch=amd64", "tags=a\tmem=4G", "zones=a\nmem=4G"})
    void textThatWouldSwallowItsNeighbourIsRefused(String text) {
        assertThat(faultOf(() -> Constraints.parse(text)).code()).isEqualTo(ErrorCode.INVALID_CONSTRAINTS);
    }

    @Test
    void inputIsLimitedTo2048Characters() {
        String longest = "tags=" + "t".repeat(2043);

        assertThat(Constraints.read(longest)).hasToString(longest);
        assertThat(faultOf(() -> Constraints.read(longest + "t")).code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED);
    }

    private static Constraints merge(String own, String inherited) {
        return Constraints.parse(own).over(Constraints.parse(inherited), SIZING).effective();
    }
}

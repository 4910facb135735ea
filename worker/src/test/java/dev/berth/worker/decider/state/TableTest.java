package dev.berth.worker.decider.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class TableTest {
    private final Store empty = new Store() {
        @Override
        public <V> V get(Key<V> key) {
            return null;
        }
    };

    @Property(seed = "1", tries = 300)
    void aTableBehavesAsASortedMapAndLeavesNothingWhenEmptied(@ForAll List<@LongRange(max = 60) Long> toggled) {
        Draft draft = new Draft(empty);
        Table<Long> table = new Table<>(draft, "t", Long.class, 4);
        TreeSet<Long> expected = new TreeSet<>();
        for (long number : toggled) {
            if (expected.remove(number)) {
                table.remove(number);
            } else {
                expected.add(number);
                table.put(number, number);
            }
        }

        assertThat(table.values()).containsExactlyElementsOf(expected);
        assertThat(table.rowsDescending().map(Table.Row::value)).containsExactlyElementsOf(expected.descendingSet());
        assertThat(table.rowsFrom(30).map(Table.Row::number)).containsExactlyElementsOf(expected.tailSet(30L));
        assertThat(table.isEmpty()).isEqualTo(expected.isEmpty());
        assertThat(table.append(-1L)).isEqualTo(expected.isEmpty() ? 0 : expected.last() + 1);
        table.clear();
        assertThat(draft.writes()).isEmpty();
    }
}

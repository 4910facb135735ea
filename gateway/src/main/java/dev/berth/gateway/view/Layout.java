package dev.berth.gateway.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.berth.gateway.gather.RequestName;
import dev.berth.gateway.store.Key;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.summary.RequestState;

/** Every key of the view. An index entry has no value, and ends as the key of the row that it points to does. */
final class Layout {
    /** Raise this with any change here or to a stored value: the view is then rebuilt. */
    static final int FORMAT = 3;

    static final byte[] NO_VALUE = {};
    static final Key ORIGIN = Key.of('0');
    static final Key OFFSETS = Key.of('1');
    static final Key MODELS = Key.of('m');
    static final Key FLEET_CENSUS = Key.of('2');

    private static final Splitter SEGMENTS = Splitter.on('/');

    private Layout() {}

    static Key census(String model) {
        return Key.of('c').text(model);
    }

    static Key unitCount(String model, String application) {
        return Key.of('#').text(model).text(application);
    }

    static Key machines(String model) {
        return Key.of('h').text(model);
    }

    static Key machinesInState(String model, MachineState state) {
        return Key.of('s').text(model).text(state.name());
    }

    static Key machinesOfRequest(String model, String request) {
        return Key.of('q').text(model).text(request);
    }

    static Key machinesWithLabel(String model, String label, String value) {
        return Key.of('l').text(model).text(label).text(value);
    }

    /** By instance id, address or application. */
    static Key machinesNamed(String model, String name) {
        return Key.of('n').text(model).text(name);
    }

    /** Followed by a unit's number, then its machine. */
    static Key units(String model, String application) {
        return Key.of('u').text(model).text(application);
    }

    static Key applications(String model) {
        return Key.of('a').text(model);
    }

    static Key runs(String model) {
        return Key.of('R').text(model);
    }

    static Key runsWithId(RequestName name) {
        return Key.of('N').text(name.model()).text(name.id());
    }

    static Key runsInState(String model, RequestState state) {
        return Key.of('S').text(model).text(state.name());
    }

    static Key tally(String model, long run) {
        return Key.of('T').text(model).number(run);
    }

    /** Followed by a bucket of indexes, then the chunk that brought these items. */
    static Key items(String model, long run, Item.State state) {
        return Key.of('I').text(model).number(run).text(state.name());
    }

    /** Followed by a minute since the epoch. */
    static Key activity(String model) {
        return Key.of('A').text(model);
    }

    /** Newest first. */
    static Key run(long run) {
        return Key.EMPTY.number(Long.MAX_VALUE - run);
    }

    static long runAt(Key key) {
        return Long.MAX_VALUE - key.firstNumber();
    }

    /** Each segment after its length, which sorts as {@link MachineId} does. */
    static Key machine(MachineId id) {
        byte[] bytes = ("/" + id.text()).getBytes(UTF_8);
        int at = 0;
        for (String segment : SEGMENTS.split(id.text())) {
            bytes[at] = (byte) Math.min(segment.length(), Byte.MAX_VALUE);
            at += segment.length() + 1;
        }
        return Key.EMPTY.then(bytes);
    }

    /** The machine whose id fills the key from that byte on. */
    static MachineId machineAt(Key key, int start) {
        byte[] bytes = key.toBytes();
        for (int at = start; at < bytes.length; ) {
            int length = bytes[at];
            bytes[at] = '/';
            at += length + 1;
        }
        return new MachineId(new String(bytes, start + 1, bytes.length - start - 1, UTF_8));
    }
}

package dev.berth.gateway.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A key, or the start of some. Keys sort as their parts do, and no part starts with the byte 0xFF. */
public final class Key {
    public static final Key EMPTY = new Key(new byte[0]);

    final byte[] bytes;

    Key(byte[] bytes) {
        this.bytes = bytes;
    }

    public static Key of(char table) {
        return new Key(new byte[] {(byte) table});
    }

    /** Any text. UTF-8 never has 0xFE or 0xFF, so adding 1 to each byte frees 0 to end it. */
    public Key text(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        byte[] longer = Arrays.copyOf(bytes, bytes.length + utf8.length + 1);
        for (int at = 0; at < utf8.length; at++) {
            longer[bytes.length + at] = (byte) (utf8[at] + 1);
        }
        return new Key(longer);
    }

    /** A number that is not negative. */
    public Key number(long number) {
        return then(Longs.toByteArray(number));
    }

    public Key then(Key rest) {
        return then(rest.bytes);
    }

    public Key then(byte[] rest) {
        return new Key(Bytes.concat(bytes, rest));
    }

    /** The lowest key above this one. */
    public Key next() {
        return new Key(Arrays.copyOf(bytes, bytes.length + 1));
    }

    /** A key above all those that start with this one, and below any other that is above it. */
    public Key end() {
        return then(new byte[] {(byte) 0xFF});
    }

    public boolean startsWith(Key start) {
        int length = start.bytes.length;
        return bytes.length >= length && Arrays.equals(bytes, 0, length, start.bytes, 0, length);
    }

    /** The number that this key starts with. */
    public long firstNumber() {
        return Longs.fromByteArray(bytes);
    }

    public byte[] toBytes() {
        return bytes.clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key key && Arrays.equals(bytes, key.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }
}

package dev.berth.ops.bench;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnknownFieldSet.Field;
import java.io.UncheckedIOException;

/** A Protocol Buffers message, written and read by field number. */
record Proto(UnknownFieldSet fields) {
    static final Proto EMPTY = new Proto(UnknownFieldSet.getDefaultInstance());

    static Proto parse(ByteString bytes) {
        try {
            return new Proto(UnknownFieldSet.parseFrom(bytes));
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }

    Proto with(int field, long number) {
        return with(field, Field.newBuilder().addVarint(number));
    }

    Proto with(int field, String text) {
        return with(field, ByteString.copyFromUtf8(text));
    }

    Proto with(int field, Proto message) {
        return with(field, message.fields.toByteString());
    }

    Proto with(int field, ByteString bytes) {
        return with(field, Field.newBuilder().addLengthDelimited(bytes));
    }

    long number(int field) {
        return fields.getField(field).getVarintList().stream().findFirst().orElse(0L);
    }

    ByteString bytes(int field) {
        return fields.getField(field).getLengthDelimitedList().stream()
                .findFirst()
                .orElse(ByteString.EMPTY);
    }

    Proto message(int field) {
        return parse(bytes(field));
    }

    private Proto with(int field, Field.Builder value) {
        return new Proto(fields.toBuilder().addField(field, value.build()).build());
    }
}

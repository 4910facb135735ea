package dev.berth.worker.provider.transport;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpObjectAggregator;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;

/** Netty's codecs run on the caller's thread over a conduit, since a tunnel is no socket that a client could dial. */
final class Wire {
    private static final int MAX_REPLY_BYTES = 64 << 20;
    // Heap buffers, left to the garbage collector: a timer may close the conduit with some still unread.
    private static final ByteBufAllocator HEAP = new UnpooledByteBufAllocator(false, true);

    final Conduit conduit;
    final EmbeddedChannel codec = new EmbeddedChannel(new HttpClientCodec(), new HttpObjectAggregator(MAX_REPLY_BYTES));
    private final byte[] buffer = new byte[16 * 1024];

    Wire(Conduit conduit) {
        this.conduit = conduit;
        codec.config().setAllocator(HEAP);
    }

    void send(Object message) throws IOException {
        codec.writeOutbound(message);
        flush();
    }

    /** Sends what the codec has encoded, in one write. */
    void flush() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (ByteBuf part = codec.readOutbound(); part != null; part = codec.readOutbound()) {
            part.readBytes(bytes, part.readableBytes());
        }
        bytes.writeTo(conduit.out());
        conduit.out().flush();
    }

    FullHttpResponse response() throws IOException {
        return response(buffer.length);
    }

    /** Reads not a byte past the response, since what follows an upgrade is for another decoder. */
    FullHttpResponse upgradeResponse() throws IOException {
        return response(1);
    }

    Object receive() throws IOException {
        return receive(buffer.length);
    }

    private FullHttpResponse response(int bytesAtATime) throws IOException {
        if (receive(bytesAtATime) instanceof FullHttpResponse response
                && response.decoderResult().isSuccess()) {
            return response;
        }
        throw new IOException("the answer is not HTTP");
    }

    private Object receive(int bytesAtATime) throws IOException {
        while (codec.inboundMessages().isEmpty()) {
            int length = conduit.in().read(buffer, 0, bytesAtATime);
            if (length < 0) {
                throw new EOFException("the connection was closed");
            }
            try {
                codec.writeInbound(HEAP.heapBuffer(length).writeBytes(buffer, 0, length));
            } catch (DecoderException e) {
                throw new IOException("the answer cannot be read: " + e.getMessage(), e);
            }
        }
        return codec.readInbound();
    }
}

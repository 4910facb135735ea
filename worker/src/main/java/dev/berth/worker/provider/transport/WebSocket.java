package dev.berth.worker.provider.transport;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshaker;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshakerFactory;
import io.netty.handler.codec.http.websocketx.WebSocketHandshakeException;
import io.netty.handler.codec.http.websocketx.WebSocketVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;

/** A WebSocket's binary messages as streams. As in LXD's exec, a text message or a close ends the input. */
final class WebSocket {
    private static final int MAX_FRAME_BYTES = 1 << 20;

    private WebSocket() {}

    static Conduit open(Wire wire, String path) throws IOException {
        WebSocketClientHandshaker handshaker = WebSocketClientHandshakerFactory.newHandshaker(
                URI.create("ws://localhost" + path),
                WebSocketVersion.V13,
                null,
                false,
                EmptyHttpHeaders.INSTANCE,
                MAX_FRAME_BYTES);
        wire.conduit.closeIn(HttpApi.TIMEOUT);
        try {
            handshaker.handshake(wire.codec).syncUninterruptibly();
            wire.flush();
            handshaker.finishHandshake(wire.codec, wire.upgradeResponse());
            wire.codec.runPendingTasks();
        } catch (IOException | WebSocketHandshakeException e) {
            wire.conduit.close();
            throw new IOException("cannot open a WebSocket: " + e.getMessage(), e);
        }
        wire.conduit.keepOpen();
        return new Conduit(new Incoming(wire), new Outgoing(wire), wire.conduit);
    }

    private static final class Incoming extends InputStream {
        private final Wire wire;
        private ByteBuf unread = Unpooled.EMPTY_BUFFER;
        private boolean ended;

        Incoming(Wire wire) {
            this.wire = wire;
        }

        @Override
        public int read() throws IOException {
            return fill() ? unread.readUnsignedByte() : -1;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (!fill()) {
                return -1;
            }
            int count = Math.min(length, unread.readableBytes());
            unread.readBytes(into, offset, count);
            return count;
        }

        private boolean fill() throws IOException {
            while (!ended && !unread.isReadable()) {
                Object frame = wire.receive();
                if (frame instanceof BinaryWebSocketFrame first) {
                    unread = first.content();
                } else if (frame instanceof ContinuationWebSocketFrame next) {
                    unread = next.content();
                } else if (frame instanceof PingWebSocketFrame ping) {
                    wire.send(new PongWebSocketFrame(ping.content()));
                } else {
                    ended = !(frame instanceof PongWebSocketFrame);
                }
            }
            return !ended;
        }
    }

    private static final class Outgoing extends OutputStream {
        private final Wire wire;

        Outgoing(Wire wire) {
            this.wire = wire;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            wire.send(new BinaryWebSocketFrame(Unpooled.wrappedBuffer(bytes, offset, length)));
        }
    }
}

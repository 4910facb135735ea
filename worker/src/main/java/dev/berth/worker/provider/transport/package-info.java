/** Ways to reach a daemon's HTTP API: its socket, TLS, or a command's input and output on another machine. */
@NullMarked
package dev.berth.worker.provider.transport;

import org.jspecify.annotations.NullMarked;

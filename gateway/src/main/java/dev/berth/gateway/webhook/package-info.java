/** Delivers final summaries to the configured receivers, signed as Standard Webhooks. */
@NullMarked
package dev.berth.gateway.webhook;

import org.jspecify.annotations.NullMarked;

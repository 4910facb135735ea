/** Who is calling, and what they may do. */
@NullMarked
package dev.berth.gateway.access;

import org.jspecify.annotations.NullMarked;

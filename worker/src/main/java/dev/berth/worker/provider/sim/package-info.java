/** The provider that creates nothing, for trying Berth and for measuring the control plane alone. */
@NullMarked
package dev.berth.worker.provider.sim;

import org.jspecify.annotations.NullMarked;

/** Who owns each field of a machine or application, by the rules of Kubernetes' server-side apply. */
@NullMarked
package dev.berth.worker.decider.ownership;

import org.jspecify.annotations.NullMarked;

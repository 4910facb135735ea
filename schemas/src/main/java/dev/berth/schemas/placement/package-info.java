/** Juju's placement language: machine ids, directives, constraints, disks and bases. */
@NullMarked
package dev.berth.schemas.placement;

import org.jspecify.annotations.NullMarked;

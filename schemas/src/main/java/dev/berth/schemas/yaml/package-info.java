/** YAML as it was written, with positions, for every file that Berth reads. */
@NullMarked
package dev.berth.schemas.yaml;

import org.jspecify.annotations.NullMarked;

/** Moves rows between files as they are stored, so that Spark orders them without giving them its own types. */
@NullMarked
package dev.winnow.sql.cluster;

import org.jspecify.annotations.NullMarked;

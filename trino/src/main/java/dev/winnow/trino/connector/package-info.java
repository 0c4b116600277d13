/** Puts Winnow's parts in place of a connector's own. */
@NullMarked
package dev.winnow.trino.connector;

import org.jspecify.annotations.NullMarked;
